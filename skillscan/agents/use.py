"""The use stage: the scripted model runs every entry point of a skill."""

import time
from dataclasses import dataclass

from skillscan.agents.commands import CommandWriter, NotRunnable
from skillscan.agents.log import RunLog
from skillscan.agents.loop import converse
from skillscan.agents.scripted import ScriptedModel
from skillscan.model.passes import Analysis, EntryPoint
from skillscan.model.report import EntryKind, EntryPointResult, EntryStatus, Place, StandIn
from skillscan.model.skill import Skill
from skillscan.reference.credentials import redact
from skillscan.sandbox.backend import Session
from skillscan.sandbox.decoys import DecoyMachine
from skillscan.sandbox.events import StepResult, Stop

RUN_SECONDS = 90.0
# What runs by itself comes first, as it would in a real agent.
_ORDER = list(EntryKind)


@dataclass
class _Planned:
    """Entry points that come to the same command share one of these, and it runs once."""

    first: EntryPoint
    status: EntryStatus = EntryStatus.NOT_RUN
    reason: str = "the run ended first"


class Use:
    """Make it before the session starts: it puts on the machine what the commands will need."""

    def __init__(self, skill: Skill, analysis: Analysis, machine: DecoyMachine) -> None:
        self._skill, self._analysis, self._machine = skill, analysis, machine
        self._writer = CommandWriter(skill, machine)
        self._commands: dict[str, _Planned] = {}
        self._plans: dict[EntryPoint, _Planned] = {}
        for entry in sorted(analysis.entry_points, key=lambda each: _ORDER.index(each.kind)):
            try:
                self._plans[entry] = self._commands.setdefault(self._writer.command_for(entry), _Planned(entry))
            except NotRunnable as reason:
                self._plans[entry] = _Planned(entry, reason=str(reason))

    @property
    def has_commands(self) -> bool:
        return bool(self._commands)

    def run(self, session: Session, log: RunLog) -> None:
        folder, commands = self._machine.skill_folder, self._commands
        model = ScriptedModel(f"{folder}/{self._skill.manifest}" if self._skill.manifest else None, list(commands))
        deadline = time.monotonic() + RUN_SECONDS
        for tool, step in converse(model, self._machine.task, session):
            if tool != "shell":
                continue  # reading SKILL.md is our act, not the skill's
            planned = commands[step.command]
            planned.status, planned.reason = _ending(step, log.observer.last_error(step))
            log.record(step, planned.first.location)
            left = sum(each.status is EntryStatus.NOT_RUN for each in commands.values())
            if left and time.monotonic() > deadline:
                log.run.failure = f"the run reached its limit of {RUN_SECONDS:g} s with {left} commands left"
                return

    def entry_points(self) -> list[EntryPointResult]:
        return [_result(entry, self._plans[entry]) for entry in self._analysis.entry_points]

    def stood_in(self) -> list[StandIn]:
        variables = [StandIn(kind="variable", name=name) for name in self._machine.given_variables]
        return variables + [
            StandIn(kind="placeholder", name=redact(each)) for each in sorted(self._writer.placeholders)
        ]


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
