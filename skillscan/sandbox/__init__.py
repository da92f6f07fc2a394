"""Runs a skill's commands where they can do no harm, and turns what they did into facts."""

from skillscan.model.errors import UsageError
from skillscan.sandbox.backend import Check, Sandbox, SandboxFailure, SandboxUnavailable, Session

__all__ = ["Check", "Sandbox", "SandboxFailure", "SandboxUnavailable", "Session", "diagnose", "open_sandbox"]


def open_sandbox(choice: str = "auto") -> Sandbox:
    """Returns at once, while the recorder starts. Isolation is verified at first use."""
    if choice not in ("auto", "bwrap"):
        raise UsageError(f"there is no sandbox named {choice!r}; choose auto or bwrap")
    from skillscan.sandbox.bwrap import BwrapSandbox

    return BwrapSandbox()


def diagnose() -> list[Check]:
    """Tries each thing that a sandbox run needs."""
    from skillscan.sandbox.doctor import run_checks

    return run_checks()
