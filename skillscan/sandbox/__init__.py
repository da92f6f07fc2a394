"""Runs a skill's commands where they can do no harm, and turns what they did into facts."""

from skillscan.model.errors import SandboxUnavailable
from skillscan.sandbox.backend import Check, Sandbox, SandboxFailure, Session
from skillscan.sandbox.choice import open_sandbox, prepare_sandbox

__all__ = [
    "Check",
    "Sandbox",
    "SandboxFailure",
    "SandboxUnavailable",
    "Session",
    "diagnose",
    "open_sandbox",
    "prepare_sandbox",
]


def diagnose() -> list[Check]:
    """Tries each thing that a sandbox run needs."""
    from skillscan.sandbox.doctor import run_checks

    return run_checks()
