"""The formats by name. Each is imported when it is asked for."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from skillscan.model.report import Scanner, SkillReport
    from skillscan.reports.style import Style

FORMATS = ("text", "json")


def render(form: str, scanner: Scanner, skills: Iterable[SkillReport], total: int, style: Style) -> Iterator[str]:
    if form == "json":
        from skillscan.reports import json

        return json.render(scanner, skills)
    from skillscan.reports import text

    return text.render(scanner, skills, total, style)
