"""The types that every stage shares. Nothing here does I/O.

In the order of an audit: `options`, `skill`, `facts`, what the `passes` hand on, and the `report`. Start with `facts`.
"""
