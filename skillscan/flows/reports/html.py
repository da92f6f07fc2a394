"""The HTML page of flows: findings, the graph to explore, exposure, and the cuts."""

from collections import Counter
from collections.abc import Iterable, Iterator

from skillscan.flows.reports.explorer import explorer_data, facts
from skillscan.flows.reports.text import owners
from skillscan.flows.result import Cut, FlowsReport
from skillscan.flows.skills.finding import FlowEvidence, FlowFinding
from skillscan.model.harms import Harm
from skillscan.model.report import Place
from skillscan.reports.html.frame import page
from skillscan.reports.html.view import FindingView
from skillscan.reports.wording import named_tags, provenance


def render(report: FlowsReport) -> Iterator[str]:
    numbers = {tool.id: number for number, tool in enumerate(report.tools)}

    def numbered(ids: Iterable[str]) -> list[int]:
        return [numbers[each] for each in ids if each in numbers]

    def removed(cut: Cut) -> list[int]:
        return sorted(set(numbered(each for removal in cut.remove for each in removal.tools)))

    cuts = {
        "the findings": report.cut.findings,
        "all exposure": report.cut.exposure,
        "by permission": report.cut.exposure_by_permission,
    }
    findings = [FindingView(f"f{number}", _placed(each)) for number, each in enumerate(report.findings, 1)]
    yield from page(
        "flows.html",
        ["report.css", "explorer.css", "routes.js", "explorer.js"],
        report=report,
        findings=findings,
        tones=Counter(each.tone for each in findings),
        owners=owners(report),
        data=explorer_data(report.tools),
        harms=[harm for harm in Harm if any(harm in tool.harms for tool in report.tools)],
        cuts={label: cut for label, cut in cuts.items() if cut and cut.remove},
        numbered=numbered,
        removed=removed,
        facts=facts,
        named_tags=named_tags,
        provenance=provenance(report.scanner),
    )


def _placed(finding: FlowFinding) -> FlowFinding:
    return finding.model_copy(update={"evidence": [_within_its_skill(each) for each in finding.evidence]})


def _within_its_skill(evidence: FlowEvidence) -> FlowEvidence:
    """Two skills may well have files of the same name. This page has no runs to link to."""

    def moved(place: Place | None) -> Place | None:
        return place and place.model_copy(update={"file": f"{evidence.skill}/{place.file}"})

    chain = [link.model_copy(update={"location": moved(link.location)}) for link in evidence.chain]
    return evidence.model_copy(update={"location": moved(evidence.location), "chain": chain, "run": None})
