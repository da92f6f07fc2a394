"""`skillscan report`."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

import click

from skillscan.cli.options import format_option, output_option
from skillscan.flows import reports as flows_formats
from skillscan.model.errors import UsageError
from skillscan.reports import formats as audit_formats
from skillscan.scenarios import reports as scenario_formats

if TYPE_CHECKING:
    from skillscan.reports.document import Document
    from skillscan.reports.style import Style


class _Kind(NamedTuple):
    formats: tuple[str, ...]
    render: Callable[[str, Document, Style], Iterator[str]]


def _audit(form: str, document: Document, style: Style) -> Iterator[str]:
    from skillscan.model.report import Report

    saved = document.parsed_as(Report)
    return audit_formats.render(form, saved.scanner, saved.skills, len(saved.skills), style)


def _scenarios(form: str, document: Document, style: Style) -> Iterator[str]:
    from skillscan.scenarios.measure.report import ScenarioReport

    return scenario_formats.render(form, document.parsed_as(ScenarioReport), style)


def _flows(form: str, document: Document, style: Style) -> Iterator[str]:
    from skillscan.flows.result import FlowsReport

    return flows_formats.render(form, document.parsed_as(FlowsReport), style)


# By the `kind` in the file.
_KINDS = {
    "audit": _Kind(audit_formats.FORMATS, _audit),
    "scenarios": _Kind(scenario_formats.FORMATS, _scenarios),
    "flows": _Kind(flows_formats.FORMATS, _flows),
}
_FORMATS = list(dict.fromkeys(form for kind in _KINDS.values() for form in kind.formats))


@click.command(short_help="Convert a saved JSON report to another format.")
@click.argument("file", type=click.Path(allow_dash=True, readable=False, path_type=Path), metavar="REPORT.json")
@format_option(_FORMATS)
@output_option
@click.option("-v", "--verbose", is_flag=True, help="Show notes, evidence and coverage in full.")
def report(file: Path, form: str, output: Path | None, verbose: bool) -> None:
    """Convert the JSON report of `audit`, `scenarios run` or `flows` to another of that command's formats.

    Nothing is run again. REPORT.json may be - for standard input. The exit status is 0 once the report is written,
    whatever its verdicts.
    """
    from skillscan.cli.output import destination, style_for, write
    from skillscan.reports.document import read_document

    document = read_document(file)
    if (kind := _KINDS.get(document.kind)) is None:
        raise UsageError(f"{document.name} is of the kind {document.kind!r}; this skillscan reads {', '.join(_KINDS)}")
    if form not in kind.formats:
        raise UsageError(
            f"{document.name} is of the kind {document.kind!r}, whose formats are {', '.join(kind.formats)}"
        )
    with destination(output, file) as stream:
        for chunk in kind.render(form, document, style_for(stream, verbose)):
            write(stream, chunk)
