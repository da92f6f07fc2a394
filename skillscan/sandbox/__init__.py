"""Runs a skill's commands where they can do no harm, and turns what they did into facts.

Running: start at `backend`, the interface. `choice` picks `bwrap` or `docker/`. Both are `supervised`: they talk over a
`channel` to the programs in `standalone/`. `decoys` makes the machine that a session starts with.

Observing: start at `observer`. `strace` and `activity` turn a trace into `events`. `process_facts`, `file_facts`,
`traffic_facts` and `leftovers` turn those into facts, each through the step's `attribution`.
"""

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
