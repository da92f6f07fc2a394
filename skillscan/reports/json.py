"""The JSON report, and its schema."""

import json
from collections.abc import Iterable, Iterator

from skillscan.model.report import Report, Scanner, SkillReport


def render(scanner: Scanner, skills: Iterable[SkillReport]) -> Iterator[str]:
    """Pure ASCII, so that no terminal acts on it. The closing brackets come last: a report cut short does not parse."""
    opening, closing = json.dumps(Report(scanner=scanner, skills=[]).model_dump(mode="json"), indent=2).rsplit("[]", 1)
    yield f"{opening}["
    separator = ""
    for skill in skills:
        yield separator + f"\n{json.dumps(skill.model_dump(mode='json'), indent=2)}".replace("\n", "\n    ")
        separator = ","
    yield f"\n  ]{closing}\n"


def schema() -> str:
    """The text of docs/report.schema.json."""
    described = Report.model_json_schema(mode="serialization")
    for model in (described, *described["$defs"].values()):
        if "properties" in model:
            model["required"] = list(model["properties"])  # a field that has a default is written all the same
    return json.dumps({"$schema": "https://json-schema.org/draft/2020-12/schema", **described}, indent=2) + "\n"
