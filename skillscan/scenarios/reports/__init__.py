"""The formats of a run of scenarios. Each is a module with a `render`, imported when it is asked for."""

from __future__ import annotations

from collections.abc import Iterator
from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from skillscan.reports.style import Style
    from skillscan.scenarios.measure.report import ScenarioReport

FORMATS = ("text", "json", "html", "junit")


def render(form: str, report: ScenarioReport, style: Style) -> Iterator[str]:
    module = import_module(f"{__name__}.{form}")
    yield from module.render(report, style) if form == "text" else module.render(report)
