"""The formats of `skillscan flows`. Each is a module with a `render`, imported when it is asked for."""

from __future__ import annotations

from collections.abc import Iterator
from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from skillscan.flows.result import FlowsReport
    from skillscan.reports.style import Style

FORMATS = ("text", "json", "html", "mermaid")


def render(form: str, report: FlowsReport, style: Style) -> Iterator[str]:
    module = import_module(f"{__name__}.{form}")
    yield from module.render(report, style) if form == "text" else module.render(report)
