"""Makes scenarios: the pool picks a cell, a writer fills it, and the probes decide what is kept.

Start with `rounds`, which hands each `attempt` to a worker. The writer is `compose`, `chores` or a model (`written`).
"""
