class SkillscanError(Exception):
    """A failure whose message is written for the user."""


class UsageError(SkillscanError):
    """A wrong call, or a target that holds nothing to audit."""
