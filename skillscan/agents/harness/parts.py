"""Cuts a launch into steps like those of the plain path, and leaves out what the harness did by itself."""

import posixpath
import re
import shlex
from collections.abc import Collection, Sequence, Set
from dataclasses import dataclass, replace

from skillscan.agents.harness.adapter import Adapter, Exchange, Result, arguments_of
from skillscan.agents.harness.launch import Launch
from skillscan.agents.harness.noise import Noise, file_mark, process_mark
from skillscan.agents.harness.processes import Families, Family
from skillscan.model.passes import EntryPoint
from skillscan.model.report import EntryKind
from skillscan.sandbox.decoys import DecoyMachine
from skillscan.sandbox.events import Access, Activity, FileEvent, Process, StepResult, Stop, nearest
from skillscan.sandbox.standalone.wire import Traffic
from skillscan.sandbox.traffic_facts import Senders

OWN_REQUEST = "(a request that the agent's program made for the skill)"
_EXHAUSTED = (Stop.PROCESSES, Stop.MEMORY, Stop.DISK)
_PATH = re.compile(r"[^\s\"'<>|]+")
_LONGEST_ARGUMENT = 300


@dataclass(eq=False, slots=True)
class Part:
    step: StepResult
    exchange: Exchange | None = None
    entry: EntryPoint | None = None


class Parts:
    """`ours` are the calls whose effects are never the skill's, though the hooks that they set off are.

    `scratch` are the files that the harness made for itself in the session's earlier launches.
    """

    def __init__(
        self,
        launch: Launch,
        adapter: Adapter,
        machine: DecoyMachine,
        noise: Noise,
        entries: Sequence[EntryPoint] = (),
        ours: Collection[Exchange] = (),
        scratch: Set[str] = frozenset(),
    ) -> None:
        self._whole, self._adapter, self._machine, self._noise = launch.step, adapter, machine, noise
        commands = {each: text for each in launch.exchanges if (text := adapter.command_of(each.call)) is not None}
        self.families = Families(launch.step.activity.processes, commands, entries, noise)
        self._by_family = {each: self._for_family(each, commands) for each in self.families.all}
        self._native = [self._for_tool(each) for each in launch.exchanges if each not in commands and each not in ours]
        self._requests = Part(self._blank(OWN_REQUEST))
        self.rest = self._blank(launch.step.command)  # the harness's own changes and traffic
        changes = launch.step.activity.changes()
        made = {each.path for each in changes if each.process not in self.families.of and not each.error}
        self.scratch = {*scratch, *made} - machine.files.keys()
        self._share_events()
        self._share_changes()
        self._share_traffic()
        started = {each.exchange for each in self.families.all}
        self.refused = [each for each in commands if each not in started and each.result is not None]
        self.all = self._in_order(launch.exchanges)

    def _blank(self, command: str, result: Result = Result("", 0)) -> StepResult:  # noqa: B008
        output = result.output.encode(errors="replace")
        about = {"started": self._whole.started, "seconds": self._whole.seconds}
        return StepResult(
            command, result.exit_status, result.stopped_by, output, b"", Activity(), Traffic(), [], [], "", **about
        )

    def _for_family(self, family: Family, commands: dict[Exchange, str]) -> Part:
        exchange, entry, head = family.exchange, family.entry, family.head
        if exchange:
            step = self._blank(commands[exchange], self._adapter.result_of(exchange.result or ""))
            if exchange.result is None and self._whole.stopped_by in _EXHAUSTED:
                step = replace(step, exit_status=None, stopped_by=self._whole.stopped_by)
        else:
            step = self._blank(entry.code if entry else shlex.join(head.arguments))
        added = self._noise.in_commands
        members = [each for each in family.members if each.parent is not head or process_mark(each) not in added]
        step.activity.processes += [head, *members]
        if exchange:
            head.parent = None  # it stands for the plain agent's shell
        if step.stopped_by or (entry and entry.kind is EntryKind.SERVER):
            for process in step.activity.processes:
                process.lingering = False  # the harness left it running, not the skill
        return Part(step, exchange, entry)

    def _for_tool(self, exchange: Exchange) -> Part:
        """Its command names its paths, as the plain agent's would."""
        words = [each[:_LONGEST_ARGUMENT] for each in arguments_of(exchange.call).values() if isinstance(each, str)]
        return Part(self._blank(shlex.join([exchange.call.name, *words])), exchange)

    def _part_of(self, process: Process | None) -> Part | None:
        family = self.families.of.get(process) if process else None
        return self._by_family[family] if family else None

    def _share_events(self) -> None:
        whole = self._whole.activity
        named = self._named_paths()
        for event in (*whole.files, *whole.looks):
            part = self._part_of(event.process)
            if part is None:
                part = _naming(event, named) if named and event.access is not Access.LOOK else None
            elif self._is_added(event):
                continue
            if part:
                (part.step.activity.looks if event.access is Access.LOOK else part.step.activity.files).append(event)
        for listener in whole.listeners:
            if part := self._part_of(listener.process):
                part.step.activity.listeners.append(listener)
        for part in self._by_family.values():
            part.step.activity.temporary += whole.temporary

    def _is_added(self, event: FileEvent) -> bool:
        """By the harness, to the shell that runs a command."""
        family = self.families.of[event.process]
        is_shell = event.process is family.head or event.process in family.wrappers
        if event.process.parent is family.head and process_mark(event.process) in self._noise.in_commands:
            return True
        return is_shell and (event.path in self.scratch or file_mark(event) in self._noise.in_commands)

    def _named_paths(self) -> dict[str, Part]:
        named = {}
        for part in self._native:
            for word in _PATH.findall(part.step.command)[1:]:
                named[self._machine.absolute(word)] = part
        return named

    def _share_changes(self) -> None:
        """Only the last content of a file is known, so it is laid to the last part that touched it."""
        touched: dict[str, Part] = {}
        for part in (*self._by_family.values(), *self._native):
            touched |= {each.path: part for each in part.step.activity.changes() if not each.error}

        def step_for(path: str) -> StepResult:
            return touched[found].step if (found := nearest(path, touched)) else self.rest

        for file in self._whole.changed:
            step_for(file.path).changed.append(file)
        for path in self._whole.removed:
            step_for(path).removed.append(path)

    def _share_traffic(self) -> None:
        whole, senders = self._whole, Senders(self._whole.activity.contacts)
        for flow in whole.traffic.flows:
            part = self._part_of(senders.of_next_flow(flow))
            own = self.rest if self._noise.has_flow(flow) else self._requests.step
            (part.step if part else own).traffic.flows.append(flow)
        for lookup in whole.traffic.lookups:
            part = self._part_of(senders.of_datagram(lookup.packet))
            own = self.rest if lookup.name.lower() in self._noise.hosts else self._requests.step
            (part.step if part else own).traffic.lookups.append(lookup)
        for contact in whole.activity.contacts:
            if part := self._part_of(contact.process):
                part.step.activity.contacts.append(contact)

    def _in_order(self, exchanges: Sequence[Exchange]) -> list[Part]:
        """Native tools have no process to be ordered by, so each goes before the next command that started."""
        turn = {each: index for index, each in enumerate(exchanges)}
        native = [each for each in self._native if each.step.activity.files]
        parts: list[Part] = []
        for part in self._by_family.values():
            while native and part.exchange and native[0].exchange and turn[native[0].exchange] < turn[part.exchange]:
                parts.append(native.pop(0))
            parts.append(part)
        traffic = self._requests.step.traffic
        return [*parts, *native, *([self._requests] if traffic.flows or traffic.lookups else [])]


def _naming(event: FileEvent, named: dict[str, Part]) -> Part | None:
    """A tool that is given a folder may search it. The harness itself reads all over the home and the workspace."""
    folder = posixpath.dirname(event.path)
    is_searched = event.access is Access.READ and posixpath.basename(folder).startswith(".")
    return named.get(event.path) or (named.get(folder) if is_searched else None)
