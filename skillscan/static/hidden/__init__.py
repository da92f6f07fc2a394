"""Uncovers what a reader of the skill would not see, and sends it back through the static pass.

Start with `found`, which is what every finder yields. `texts` and `binaries` pick the finders, and `reader` acts.
"""
