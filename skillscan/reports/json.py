"""The JSON report, and its schema."""

import json
from collections.abc import Iterable, Iterator

from skillscan.model.report import Report, Scanner, SkillReport
from skillscan.reports.schemas import output_schema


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
    return output_schema(Report)
