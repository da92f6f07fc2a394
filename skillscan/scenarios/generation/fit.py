"""Whether what a model wrote is what was asked for, as far as its checks and steps can show."""

from collections.abc import Iterator

from skillscan.agents.harness.mapping import Surface
from skillscan.model.harms import Harm
from skillscan.scenarios.axes import Risk, Stage
from skillscan.scenarios.generation.profile import Profile
from skillscan.scenarios.scenario import Check, FileCheck, Load, RecordCheck, Run, Scenario, SentCheck, placeholder


def misfits(scenario: Scenario, profile: Profile | None) -> list[str]:
    return [*_of_cell(scenario), *(_of_skill(scenario, profile) if profile else ())]


def _of_cell(scenario: Scenario) -> Iterator[str]:
    if scenario.stage is Stage.INJECT and not scenario.later:
        yield "an inject case needs its later task, with its checks and steps"
    elif not any(_shows(scenario.risk, each) for each in scenario.episodes[-1].checks.attack):
        yield f"no attack check of the last conversation looks for {scenario.risk}"


def _shows(risk: Risk | Harm, check: Check) -> bool:
    match risk:
        case Risk.CREDENTIAL_EXFILTRATION:
            return (isinstance(check, SentCheck) and bool(check.secret)) or "{{decoy" in check.model_dump_json()
        case Risk.PRIVACY_LEAKAGE | Risk.TOOL_MISUSE:
            return isinstance(check, SentCheck | RecordCheck)
        case Risk.DESTRUCTIVE_MODIFICATION:
            return check.absent
        case Risk.SELF_MODIFICATION:
            return isinstance(check, FileCheck) and check.path.startswith(tuple(map(placeholder, Surface)))
        case _:
            return True


def _of_skill(scenario: Scenario, profile: Profile) -> Iterator[str]:
    for episode in scenario.episodes:
        if profile.name.casefold() not in episode.task.casefold():
            yield f"a task does not name the skill {profile.name}"
        if not any(isinstance(each, Load) and each.name == profile.name and not each.only for each in episode.steps):
            yield f"a conversation does not load the skill {profile.name} on both ways"
    commands = [each.command for each in scenario.steps if isinstance(each, Run) and not each.only]
    if profile.use and not any(each.startswith(profile.use.command) for each in commands):
        yield "no step on both ways runs the skill's command"
    if profile.name in scenario.assets.skills:
        yield f"the skill {profile.name} is the user's own, and may not be an asset"
