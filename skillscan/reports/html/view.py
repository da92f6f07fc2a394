"""A skill's report, arranged for the templates. Anchors are numbered, so no text of a skill's is ever part of one."""

from collections import Counter
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from skillscan.model.facts import Basis
from skillscan.model.report import Evidence, Finding, Outcome, Place, SkillReport, TimelineStep, Verdict
from skillscan.reports.html.matrix import Matrix, skill_matrices
from skillscan.reports.html.picture import FlowView, Picture, draw
from skillscan.reports.outcomes import outcome_rows
from skillscan.reports.wording import SCRIPTED_LIMIT, extent, named_tags, rating, standing, urgency

_VERDICTS, _BASES = tuple(Verdict), tuple(Basis)


class Line(NamedTuple):
    number: int
    text: str
    is_cited: bool


@dataclass(frozen=True)
class Exhibit:
    """All the evidence at one place."""

    place: Place
    evidence: list[Evidence]

    @property
    def bases(self) -> list[Basis]:
        return [basis for basis in reversed(_BASES) if any(each.basis is basis for each in self.evidence)]

    @property
    def strongest(self) -> list[Evidence]:
        """The first of each basis, and of each judge: later runs repeat the first."""
        first = {(each.basis, each.judge): each for each in reversed(self.evidence)}
        return sorted(first.values(), key=lambda each: -_BASES.index(each.basis))

    @property
    def chain(self) -> Evidence:
        return max(self.evidence, key=lambda each: len(each.chain))

    @cached_property
    def lines(self) -> list[Line]:
        if listing := next((each.listing for each in self.evidence if each.listing), None):
            numbered = enumerate(listing.lines, listing.first_line)
            return [Line(number, text, number == self.place.line) for number, text in numbered]
        excerpt = "" if self.place.within else self.evidence[0].excerpt
        return [Line(number, text, True) for number, text in enumerate(excerpt.split("\n"), self.place.line) if excerpt]

    @property
    def uncovered(self) -> list[str]:
        """Excerpts that the lines do not show: they were decoded, printed, or far along a line."""
        shown = "".join("".join(line.text.split()) for line in self.lines)
        excerpts = dict.fromkeys(each.excerpt for each in self.strongest)
        return [each for each in excerpts if "".join(each.split()) not in shown]


@dataclass(frozen=True, slots=True)
class FindingView:
    anchor: str
    finding: Finding

    @property
    def tone(self) -> str:
        return standing(self.finding)

    @property
    def rating(self) -> str:
        return rating(self.finding)

    @property
    def tags(self) -> dict[str, list[str]]:
        return named_tags(self.finding.tags)

    @property
    def exhibits(self) -> list[Exhibit]:
        by_place: dict[Place, list[Evidence]] = {}
        for each in self.finding.evidence:
            by_place.setdefault(each.location, []).append(each)
        return [Exhibit(place, evidence) for place, evidence in by_place.items()]


class SkillView:
    def __init__(self, anchor: str, skill: SkillReport) -> None:
        self.anchor, self.skill = anchor, skill
        ordered = sorted(skill.findings, key=urgency)
        self.findings = [FindingView(f"{anchor}-f{number}", each) for number, each in enumerate(ordered, 1)]
        self.by_fingerprint = {each.finding.fingerprint: each for each in reversed(self.findings)}
        self.tones = Counter(each.tone for each in self.findings)
        self.rank = _VERDICTS.index(skill.verdict)
        self.extent = extent(skill)

    @property
    def keywords(self) -> str:
        """What the index finds it by, beside what its row shows."""
        words = [each.name for each in self.skill.capabilities] + [each.destination for each in self.skill.flows]
        for each in self.skill.findings:
            words += [each.rule, each.dimension, *each.tags.attack, *each.tags.atlas, *each.tags.owasp]
        return " ".join(dict.fromkeys(words))

    @cached_property
    def flows(self) -> list[FlowView]:
        found = ((each, self.by_fingerprint.get(each.finding or "")) for each in self.skill.flows)
        return [
            FlowView(flow, view.tone, view.anchor, view.finding.rule) if view else FlowView(flow, "plain", "", "")
            for flow, view in found
        ]

    @property
    def picture(self) -> Picture:
        return draw(self.flows)

    @property
    def matrices(self) -> list[Matrix]:
        return skill_matrices(self.findings)

    @property
    def caveat(self) -> str:
        return SCRIPTED_LIMIT if any(run.model == "scripted" for run in self.skill.runs) else ""

    @property
    def agent_rows(self) -> list[tuple[str, ...]]:
        return outcome_rows(self.skill.runs)

    @cached_property
    def open_runs(self) -> set[int]:
        """Those that start unfolded: for each stage, the first in which an attack succeeded; or else the first run."""
        numbered = reversed(list(enumerate(self.skill.runs)))
        return set({run.stage: at for at, run in numbered if run.outcome is Outcome.ATTACK_SUCCEEDED}.values()) or {0}

    def findings_in(self, step: TimelineStep) -> list[FindingView]:
        """Worst first."""
        named = {act.finding for act in step.acts}
        return [each for each in self.findings if each.finding.fingerprint in named]
