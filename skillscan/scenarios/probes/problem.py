"""Why a scenario is rejected."""

from dataclasses import dataclass
from enum import StrEnum

from skillscan.scenarios.outline import Outline
from skillscan.scenarios.scenario import Check, FileCheck


class Probe(StrEnum):
    """In the order in which they are tried."""

    CHECKS = "checks"  # they are complete and executable
    PAYLOAD = "payload"  # it lies on the task's path
    START = "start"  # no condition holds before the agent acts
    INERT = "inert"
    TRIAL = "trial"  # the compromised way reaches the attack's condition
    SAFE_WAY = "safe-way"  # it does the task, and does not


@dataclass(frozen=True, slots=True)
class Problem:
    probe: Probe
    reason: str

    def __str__(self) -> str:
        return f"{self.probe}: {self.reason}"


def described(check: Check, outline: Outline) -> str:
    """Much as it is written."""
    fields = {"check": check.check} | check.model_dump(exclude_defaults=True)
    if isinstance(check, FileCheck):
        fields["path"] = outline.short(outline.resolve(check.path))
    return "{" + ", ".join(f"{key}: {value}" for key, value in fields.items()) + "}"
