"""Uncovers what a reader of the skill would not see, and sends it back through the static pass."""
