"""Adds what a reviewer looks at beside the findings. None of it bears on a verdict or a fingerprint."""

from collections.abc import Sequence

from skillscan.detect.flows import flows_of
from skillscan.detect.grounds import Grounds
from skillscan.detect.listings import lister
from skillscan.detect.timeline import with_timeline
from skillscan.model.facts import Fact
from skillscan.model.passes import RunResult
from skillscan.model.report import SkillReport
from skillscan.model.skill import Skill


def with_details(
    report: SkillReport, skill: Skill, static: Sequence[Fact], runs: Sequence[RunResult], grounds: Grounds
) -> SkillReport:
    """The facts must be the very objects that the rules were given."""
    grounds.settle(report.findings)
    flows, left_out = flows_of([*static, *(fact for run in runs for fact in run.facts)], grounds)
    details = {
        "findings": list(map(lister(skill), report.findings)),
        "runs": [with_timeline(run, result, grounds) for run, result in zip(report.runs, runs, strict=True)],
        "flows": flows,
        "flows_left_out": left_out,
    }
    return report.model_copy(update=details)
