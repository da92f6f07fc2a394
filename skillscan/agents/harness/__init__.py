"""Runs a skill inside a real agent framework. What is particular to one stands in its file in runtime/harnesses."""
