"""Tries paths of the graph as scenarios in the sandbox, and learns from what comes of them."""
