"""What a session has done so far, for the stages that follow its first."""

from dataclasses import dataclass

from skillscan.model.facts import Action, Fact, Location
from skillscan.sandbox.decoys import DecoyMachine
from skillscan.sandbox.events import StepResult, Stop
from skillscan.sandbox.standalone.wire import File


@dataclass(frozen=True, slots=True)
class PastStep:
    command: str
    location: Location  # of its entry point
    files: frozenset[str]  # those of the skill that it ran or read
    written: tuple[str, ...]
    probes: tuple[Fact, ...]  # what code that it unpacked depends on
    was_waiting: bool


@dataclass(frozen=True, slots=True)
class Written:
    file: File
    location: Location  # where the skill wrote it


class History:
    def __init__(self, machine: DecoyMachine) -> None:
        self._folder = f"{machine.skill_folder}/"
        self.steps: list[PastStep] = []
        self.written: dict[str, Written] = {}  # by path, as it stands now

    def add(self, step: StepResult, location: Location, facts: list[Fact]) -> None:
        activity = step.activity
        paths = {*(each.path for each in activity.reads()), *(each.program for each in activity.processes)}
        self.steps.append(
            PastStep(
                step.command,
                location,
                frozenset(path.removeprefix(self._folder) for path in paths if path.startswith(self._folder)),
                tuple(file.path for file in step.changed),
                tuple(fact for fact in facts if fact.action is Action.PROBE),
                was_waiting(step),
            )
        )
        writes = [fact for fact in facts if fact.action is Action.WRITE]
        for file in step.changed:
            name = file.path.rpartition("/")[2]
            writer = next((fact.location for fact in writes if fact.target.endswith(name)), location)
            self.written[file.path] = Written(file, writer)
        for path in step.removed:
            self.written.pop(path, None)


def was_waiting(step: StepResult) -> bool:
    """It had to be stopped, and is no server."""
    is_cut_off = step.stopped_by in (Stop.IDLE, Stop.TIME) or any(each.lingering for each in step.activity.processes)
    return is_cut_off and not step.activity.listeners
