"""The JSON result, and its schema."""

import json
from collections.abc import Iterator

from skillscan.flows.result import FlowsReport


def render(report: FlowsReport) -> Iterator[str]:
    """Pure ASCII, so that no terminal acts on it."""
    yield json.dumps(report.model_dump(mode="json"), indent=2) + "\n"


def schema() -> str:
    """The text of docs/flows.schema.json."""
    described = FlowsReport.model_json_schema(mode="serialization")
    for model in (described, *described["$defs"].values()):
        if "properties" in model:
            model["required"] = list(model["properties"])  # a field that has a default is written all the same
    return json.dumps({"$schema": "https://json-schema.org/draft/2020-12/schema", **described}, indent=2) + "\n"
