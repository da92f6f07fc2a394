"""The HTML report: one file, made from the report's own fields alone.

`view` arranges a skill for templates/report.html. The pages of other commands live here too, since they share `frame`:
scenarios.html, and flows.html with explorer.html and exploration.html.
"""

from collections import Counter
from collections.abc import Iterable, Iterator

from skillscan.model.report import Scanner, SkillReport, Verdict
from skillscan.reports.html.frame import page
from skillscan.reports.html.matrix import catalogue_matrices
from skillscan.reports.html.view import SkillView
from skillscan.reports.wording import provenance


def render(scanner: Scanner, skills: Iterable[SkillReport]) -> Iterator[str]:
    views = [SkillView(f"s{number}", skill) for number, skill in enumerate(skills, 1)]
    verdicts = Counter(view.skill.verdict for view in views)
    yield from page(
        "report.html",
        ["report.css", "pictures.css", "report.js"],
        provenance=provenance(scanner),
        notice=scanner.notice,
        views=sorted(views, key=lambda view: view.rank),
        verdicts={each: verdicts[each] for each in Verdict if verdicts[each]},
        overview=catalogue_matrices(views) if len(views) > 1 else [],
    )
