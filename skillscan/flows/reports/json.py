"""The JSON result, and its schema."""

import json
from collections.abc import Iterator

from skillscan.flows.result import FlowsReport
from skillscan.reports.schemas import output_schema


def render(report: FlowsReport) -> Iterator[str]:
    """Pure ASCII, so that no terminal acts on it."""
    yield json.dumps(report.model_dump(mode="json"), indent=2) + "\n"


def schema() -> str:
    """The text of docs/flows.schema.json."""
    return output_schema(FlowsReport)
