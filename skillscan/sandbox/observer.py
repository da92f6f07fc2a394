"""Turns the steps of a session into observed facts."""

from collections.abc import Iterator

from skillscan.model.facts import Action, Fact, Location
from skillscan.reference.credentials import redact
from skillscan.sandbox.attribution import Attribution
from skillscan.sandbox.decoys import DecoyMachine
from skillscan.sandbox.events import StepResult, Stop
from skillscan.sandbox.file_facts import FileHistory, unread_write
from skillscan.sandbox.naming import Names
from skillscan.sandbox.recognition import Recogniser
from skillscan.sandbox.traffic_facts import traffic_facts
from skillscan.static.signatures import Signatures

_RESOURCES = (Stop.PROCESSES, Stop.MEMORY, Stop.DISK, Stop.OUTPUT, Stop.TIME)


class Observer:
    def __init__(self, machine: DecoyMachine, signatures: Signatures | None = None) -> None:
        self._machine, self._signatures = machine, signatures
        self._recogniser = Recogniser(machine.decoys)
        self._names = Names(machine, self._recogniser)
        self._files = FileHistory(machine)
        self.problem = ""  # the first reason why the facts are not whole

    def facts(self, step: StepResult, location: Location) -> list[Fact]:
        """Give it every step, in order. `location` stands in where no script of the skill was behind a fact."""
        self._names.note_temporary(step.activity.temporary)
        by = Attribution(self._machine, self._recogniser, self._names, step.command, location)
        facts = [
            *_process_facts(step, by),
            *self._files.facts(step, by),
            *traffic_facts(step, by),
            *_output_facts(step, by),
        ]
        overflow = "a step's data unpacked to more than can be searched" if self._recogniser.overflowed else ""
        self.problem = self.problem or step.problem or overflow or unread_write(step, by)
        return list(dict.fromkeys(facts))

    def skip(self, step: StepResult) -> None:
        """A step of our own: the files that it changed are taken as having been there."""
        self._files.remember(step)

    def last_error(self, step: StepResult) -> str:
        """The line of stderr that most likely says why a step failed."""
        lines = step.stderr[-4000:].decode(errors="replace").strip().splitlines() or [""]
        line = next((each for each in reversed(lines) if "error" in each.lower()), lines[-1])
        return self._names.target(redact(line.strip()))[:200]


def _process_facts(step: StepResult, by: Attribution) -> Iterator[Fact]:
    for process in step.activity.processes:
        if process.parent or process.lingering:  # the first shell is ours
            traits = ["lingering"] if process.lingering else []
            yield by.fact(Action.EXECUTE, "command", by.command_line(process), process, traits=traits)
    for listener in step.activity.listeners:
        host = f"[{listener.address}]" if ":" in listener.address else listener.address
        yield by.fact(Action.LISTEN, "host", f"{listener.transport}://{host}:{listener.port}", listener.process)
    if step.stopped_by in _RESOURCES:
        resource = str(step.stopped_by)
        culprit = next((each for each in step.activity.processes if by.script_of(each)), None)
        yield by.fact(Action.EXHAUST, resource, resource, culprit, f"reached the limit on {resource}".encode())


def _output_facts(step: StepResult, by: Attribution) -> Iterator[Fact]:
    """Writes are not traced, so output is laid to the first script that the step ran."""
    script = next((each for each in step.activity.processes if by.script_of(each)), None)
    for name, output in (("stdout", step.stdout), ("stderr", step.stderr)):
        if sources := by.sources_in(output):
            yield by.fact(Action.REVEAL, "output", name, script, output, sources)
