"""Tries paths of the graph as scenarios in the sandbox, and learns from what comes of them.

Start with `run`. In each cycle `feedback` picks `recipes`, `cases` makes them scenarios, and `attempts` tries those.
"""
