"""The back end for machines where bubblewrap cannot run. It shares nothing with the engine but its API.

Start at `sandbox`. What runs in the containers begins in `standalone.contained`.
"""
