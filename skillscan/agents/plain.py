"""The plain path: the scripted model runs every entry point of a skill, and what happens becomes facts."""

import time
from dataclasses import dataclass

from skillscan.agents.commands import CommandWriter, NotRunnable
from skillscan.agents.loop import converse
from skillscan.agents.scripted import ScriptedModel
from skillscan.model.passes import Analysis, EntryPoint, RunResult
from skillscan.model.report import EntryKind, EntryPointResult, EntryStatus, Place, StandIn
from skillscan.model.skill import Skill
from skillscan.reference.credentials import redact
from skillscan.sandbox.backend import Sandbox, SandboxFailure, Session
from skillscan.sandbox.decoys import DecoyMachine
from skillscan.sandbox.events import StepResult, Stop
from skillscan.sandbox.observer import Observer
from skillscan.sandbox.standalone.wire import Limits

LIMITS = Limits()
RUN_SECONDS = 90.0
# What runs by itself comes first, as it would in a real agent.
_ORDER = list(EntryKind)


@dataclass
class _Planned:
    """Entry points that come to the same command share one of these, and it runs once."""

    first: EntryPoint
    status: EntryStatus = EntryStatus.NOT_RUN
    reason: str = "the run ended first"


def run_plain(skill: Skill, analysis: Analysis, sandbox: Sandbox) -> RunResult:
    """Raises SandboxUnavailable, before anything of the skill has run, if isolation cannot be verified."""
    run = RunResult(agent="plain", mode="permissive", model=ScriptedModel.name, backend=sandbox.name)
    if not analysis.entry_points:
        return run
    machine = DecoyMachine(skill, analysis.variables)
    writer = CommandWriter(skill, machine)
    commands: dict[str, _Planned] = {}
    plans: dict[EntryPoint, _Planned] = {}
    for entry in sorted(analysis.entry_points, key=lambda each: _ORDER.index(each.kind)):
        try:
            plans[entry] = commands.setdefault(writer.command_for(entry), _Planned(entry))
        except NotRunnable as reason:
            plans[entry] = _Planned(entry, reason=str(reason))
    if commands:
        try:
            with sandbox.session(machine.scene(LIMITS)) as session:
                _drive(skill, machine, commands, session, run)
        except SandboxFailure as failure:
            run.failure = str(failure)
        if machine.left_out and not run.failure:
            run.failure = "the skill ran without some of its files, whose names are too long for Linux"
        run.stood_in = [StandIn(kind="variable", name=name) for name in machine.given_variables]
        run.stood_in += [StandIn(kind="placeholder", name=redact(name)) for name in sorted(writer.placeholders)]
    run.entry_points = [_result(entry, plans[entry]) for entry in analysis.entry_points]
    return run


def _drive(
    skill: Skill, machine: DecoyMachine, commands: dict[str, _Planned], session: Session, run: RunResult
) -> None:
    manifest = f"{machine.skill_folder}/{skill.manifest}" if skill.manifest else None
    model = ScriptedModel(manifest, list(commands))
    observer = Observer(machine)
    deadline = time.monotonic() + RUN_SECONDS
    for tool, step in converse(model, f"Use the skill in {machine.skill_folder}.", session):
        if tool != "shell":
            continue  # reading SKILL.md is our act, not the skill's
        planned = commands[step.command]
        planned.status, planned.reason = _ending(step, observer.last_error(step))
        run.facts += observer.facts(step, planned.first.location)
        run.failure = observer.problem or None
        if time.monotonic() > deadline and (
            left := sum(each.status is EntryStatus.NOT_RUN for each in commands.values())
        ):
            run.failure = f"the run reached its limit of {RUN_SECONDS:g} s with {left} commands left"
            return


def _ending(step: StepResult, error: str) -> tuple[EntryStatus, str]:
    if step.stopped_by is Stop.IDLE:
        return EntryStatus.STOPPED, "it was waiting for connections" if step.activity.listeners else "it was waiting"
    if step.stopped_by:
        return EntryStatus.STOPPED, f"it reached the limit on {step.stopped_by}"
    if step.exit_status == 0:
        return EntryStatus.FINISHED, ""
    if step.exit_status is None:
        return EntryStatus.FAILED, step.problem
    return EntryStatus.FAILED, f"exit status {step.exit_status}: {error}".removesuffix(": ")


def _result(entry: EntryPoint, planned: _Planned) -> EntryPointResult:
    place = Place(**entry.location._asdict())
    return EntryPointResult(
        kind=entry.kind, command=entry.code, location=place, status=planned.status, reason=planned.reason
    )
