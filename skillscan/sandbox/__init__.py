"""Runs a skill's commands where they can do no harm, and turns what they did into facts."""

from typing import NoReturn

from skillscan.model.errors import SandboxUnavailable, UsageError
from skillscan.sandbox.backend import Check, Sandbox, SandboxFailure, Scene, Session

__all__ = ["Check", "Sandbox", "SandboxFailure", "SandboxUnavailable", "Session", "diagnose", "open_sandbox"]


def open_sandbox(choice: str = "auto") -> Sandbox:
    """Returns at once, while the recorder starts. Isolation is verified at first use."""
    if choice not in ("auto", "bwrap"):
        raise UsageError(f"there is no sandbox named {choice!r}; choose auto or bwrap")
    from skillscan.sandbox.bwrap import BwrapSandbox

    try:
        return BwrapSandbox()
    except SandboxUnavailable as error:
        return _Missing(error)


class _Missing(Sandbox):
    """Says why there is no sandbox when one is first needed, so that the static pass can go ahead."""

    name = "none"

    def __init__(self, error: SandboxUnavailable) -> None:
        self._error = error

    def session(self, scene: Scene) -> NoReturn:
        raise self._error

    def close(self) -> None:
        pass


def diagnose() -> list[Check]:
    """Tries each thing that a sandbox run needs."""
    from skillscan.sandbox.doctor import run_checks

    return run_checks()
