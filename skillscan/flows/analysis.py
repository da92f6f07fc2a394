"""From tools and the hand-overs between them to the report."""

from collections.abc import Collection, Sequence

from skillscan.detect.operator import operators_choice
from skillscan.detect.report import scanner_of
from skillscan.flows.cut import Cutter
from skillscan.flows.exposure import Survey
from skillscan.flows.graph import Graph
from skillscan.flows.inventory import Inventory
from skillscan.flows.network import Network
from skillscan.flows.result import Cut, Cuts, FlowsReport
from skillscan.flows.skills import FlowFinding, hand_overs
from skillscan.flows.tools import Tool
from skillscan.model.options import Options
from skillscan.model.report import Scanner


def analyse(inventory: Inventory, options: Options) -> FlowsReport:
    """Unless the reading is static, its hand-overs are tried in the sandbox."""
    policy, rules = operators_choice(options)
    reading = inventory.reading
    findings = hand_overs(reading, inventory.adding or None) if reading else []
    gaps = [*(reading.gaps if reading else []), *inventory.gaps]  # confirming a hand-over may have added one
    report = report_of(list(inventory.tools.values()), scanner_of(rules, policy), findings, gaps, inventory.adding)
    idle = reading.profiles.keys() - {each.service for each in report.tools} if reading else set()
    return report.model_copy(update={"without_tools": sorted(idle)})


def report_of(
    tools: Sequence[Tool],
    scanner: Scanner,
    findings: Sequence[FlowFinding] = (),
    gaps: Sequence[str] = (),
    adding: Collection[str] = (),
) -> FlowsReport:
    """`adding` names services: the report is then of what they open up."""
    graph = Graph(each.as_described() for each in tools)
    survey = Survey(graph, adding)
    new = [each for each in findings if not adding or not set(adding).isdisjoint(each.skills)]
    has_permissions = any(each.permission for each in tools)
    return FlowsReport(
        scanner=scanner,
        adding=sorted(adding),
        findings=new,
        exposure=survey.groups(),
        cut=Cuts(
            findings=_cut_of(new, tools, adding),
            exposure=survey.cut(),
            exposure_by_permission=survey.cut(by_permission=True) if has_permissions else None,
        ),
        tools=list(graph.tools.values()),
        gaps=list(gaps),
    )


def _cut_of(findings: Sequence[FlowFinding], tools: Sequence[Tool], adding: Collection[str]) -> Cut:
    """Each finding is a chain of skills, and needs every one of them."""
    network = Network()
    firsts, lasts = [], []
    for finding in (each for each in findings if not each.suppressed):
        chain: list[int] = []
        for skill in (each for each in finding.skills if not adding or each in adding):
            chain.append(network.add(Tool(service=skill, name=skill, origin="skill"), before=chain[-1:]))
        firsts.append(chain[0])
        lasts.append(chain[-1])
    return Cutter(network, tools).between(firsts, lasts)
