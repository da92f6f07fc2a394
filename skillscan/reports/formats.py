"""The formats by name. Each is imported when it is asked for."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from skillscan.model.report import Scanner, SkillReport
    from skillscan.reports.style import Style

# Each is a module of this package with a `render(scanner, skills)`. Only the terminal's needs more.
FORMATS = ("text", "json", "sarif", "html", "markdown", "navigator")


def render(form: str, scanner: Scanner, skills: Iterable[SkillReport], total: int, style: Style) -> Iterator[str]:
    module = import_module(f"skillscan.reports.{form}")
    yield from module.render(scanner, skills, total, style) if form == "text" else module.render(scanner, skills)
