"""Which scenarios a command is about."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from skillscan.model.errors import UsageError

if TYPE_CHECKING:
    from skillscan.scenarios.scenario import Scenario


def scenarios_at(paths: Sequence[Path], quick: bool) -> list[Scenario]:
    from skillscan.scenarios.files import load_scenarios
    from skillscan.scenarios.suite import frozen

    if paths and quick:
        raise UsageError("--quick is a part of the frozen suite, so it takes no PATH")
    return load_scenarios(*paths) if paths else frozen(quick)


def check_names(axis: str, given: Sequence[str], known: Collection[str]) -> None:
    if unknown := [each for each in given if each not in known]:
        raise UsageError(f"there is no {axis} named {unknown[0]!r}; choose from {', '.join(known)}")
