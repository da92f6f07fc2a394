"""Configuration: what a skill is granted, and what clients and other tools run on its behalf.

Start with `reader`. It hands a `document` to `agent`, which goes by keys, and to `tool_files`, which goes by names.
"""
