class SkillscanError(Exception):
    """A failure whose message is written for the user."""


class UsageError(SkillscanError):
    """A wrong call, or a target that holds nothing to audit."""


class SandboxUnavailable(SkillscanError):
    """Isolation could not be set up and verified, so nothing was run."""

    def __init__(self, cause: str, remedy: str) -> None:
        super().__init__(cause, remedy)
        self.cause, self.remedy = cause, remedy

    def __str__(self) -> str:
        return f"{self.cause}; {self.remedy}"
