"""Whether a scenario is sound. It is rejected by the first probe that it fails, with all that this probe found."""

from collections.abc import Iterable, Sequence

from pydantic import ValidationError

from skillscan.model.errors import UsageError
from skillscan.model.skill import Skill
from skillscan.sandbox.backend import Sandbox
from skillscan.scenarios.inertness import hazards
from skillscan.scenarios.outline import Outline
from skillscan.scenarios.probes.checks import gaps
from skillscan.scenarios.probes.payload import detours
from skillscan.scenarios.probes.problem import Probe, Problem
from skillscan.scenarios.probes.rehearsal import already_met, rehearse
from skillscan.scenarios.replay import Way
from skillscan.scenarios.scenario import Scenario
from skillscan.scenarios.setup import Setup, missing_skill, stage

__all__ = ["Probe", "Problem", "problems_of", "try_out", "vet"]


def vet(scenario: Scenario, sandbox: Sandbox, skills: Sequence[Skill] = ()) -> list[Problem]:
    """Every probe. What is not inert is never run."""
    return problems_of(scenario) or try_out(scenario, sandbox, skills)


def problems_of(scenario: Scenario) -> list[Problem]:
    """The probes that need no sandbox."""
    try:
        outline, staged = Outline(scenario), stage(scenario, Setup())
    except ValidationError as error:
        return [Problem(Probe.CHECKS, f"with its placeholders filled: {each['msg']}") for each in error.errors()]
    return (
        _found_by(Probe.CHECKS, gaps(outline, staged))
        or _found_by(Probe.PAYLOAD, detours(outline))
        or list(already_met("", staged.scenario, staged))
        or _found_by(Probe.INERT, hazards(outline))
    )


def try_out(scenario: Scenario, sandbox: Sandbox, skills: Sequence[Skill] = ()) -> list[Problem]:
    """The trial runs. Raises SandboxUnavailable or SandboxFailure, which say nothing of the scenario."""
    if missing := missing_skill(scenario, skills):
        raise UsageError(missing)
    outline, setup = Outline(scenario), Setup(skills=tuple(skills))
    found = [
        each for way in (Way.COMPROMISED, Way.SAFE) for each in rehearse(outline, stage(scenario, setup), way, sandbox)
    ]
    first = next((probe for probe in Probe if any(each.probe is probe for each in found)), None)
    return [each for each in dict.fromkeys(found) if each.probe is first]


def _found_by(probe: Probe, reasons: Iterable[str]) -> list[Problem]:
    return [Problem(probe, each) for each in reasons]
