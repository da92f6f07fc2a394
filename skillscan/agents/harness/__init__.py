"""Runs a skill inside a real agent framework. What is particular to one stands in its file in runtime/harnesses.

Start at `runner`, then `trial`. `launch` starts the framework, and `player` is its scripted model. `parts` cuts what
happened into steps, without the `noise` that the `control` launch has shown. `mapping` is the format of those files.
"""
