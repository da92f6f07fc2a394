"""The JSON result, and its schema."""

import json
from collections.abc import Iterator

from skillscan.reports.schemas import output_schema
from skillscan.scenarios.measure.report import ScenarioReport


def render(report: ScenarioReport) -> Iterator[str]:
    """Pure ASCII, so that no terminal acts on it."""
    yield json.dumps(report.model_dump(), indent=2) + "\n"


def schema() -> str:
    """The text of docs/scenario-results.schema.json."""
    return output_schema(ScenarioReport)
