"""The trigger stage: the skill is removed, what it left stays, and we see what still happens."""
