"""Reads back an audit's JSON report."""

from pathlib import Path

from skillscan.model.errors import UsageError
from skillscan.model.report import Report
from skillscan.reports.document import AUDIT, read_document


def load_report(path: Path) -> Report:
    """`-` is standard input."""
    document = read_document(path)
    if document.kind != AUDIT:
        raise UsageError(f"{document.name} is of the kind {document.kind!r}, and not an audit's report")
    return document.parsed_as(Report)
