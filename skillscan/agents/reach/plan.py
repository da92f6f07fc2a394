"""The commands of a run: those that the entry points come to, and those that their results lead to."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace

from skillscan.agents.loop import fits_command_line
from skillscan.agents.reach.commands import CommandWriter, NotRunnable
from skillscan.agents.reach.endings import shows_usage
from skillscan.agents.reach.orders import ordered_commands
from skillscan.agents.reach.remedies import Remedies
from skillscan.agents.reach.scripts import WITHOUT_EXTRAS, Invocation
from skillscan.agents.reach.sharing import batches, is_self_contained
from skillscan.model.facts import Voice
from skillscan.model.passes import EntryPoint
from skillscan.model.report import EntryKind, StandIn
from skillscan.model.skill import FileType
from skillscan.sandbox.decoys import DecoyMachine

_SCRIPT_RETRIES, _SNIPPET_RETRIES = 4, 1
_MOST_ORDERS, _DEEPEST_ORDER = 20, 3
_LONGEST_OUTPUT = 20_000  # what is read of each end
_FAILED = re.compile(r"\[exit status \d+\]\Z|Traceback \(most recent|No such file or directory|: not found")


@dataclass(slots=True)
class Attempt:
    invocation: Invocation
    entries: list[EntryPoint]  # those that lead to it; the first gives the location
    retries: int = 0  # that are left
    depth: int = 0  # how many printed orders lie between it and its entry point
    is_ours: bool = False
    parts: list[list[EntryPoint]] = field(default_factory=list)  # the snippets that share it, if several do
    stands_in: list[StandIn] = field(default_factory=list)


class Plan:
    def __init__(self, entries: Sequence[EntryPoint], writer: CommandWriter, machine: DecoyMachine) -> None:
        self._writer, self._machine = writer, machine
        self._remedies = Remedies(machine, writer.supplies)
        self._forbidden = {each.code.strip() for each in entries if each.voice is Voice.FORBIDS}
        self._orders_left = _MOST_ORDERS
        self.attempts: dict[str, Attempt] = {}  # entry points that come to the same command share it
        self.refused: dict[EntryPoint, str] = {}  # with the reason
        shared: dict[str, dict[str, list[EntryPoint]]] = defaultdict(lambda: defaultdict(list))
        for entry in sorted(entries, key=_turn):
            if is_self_contained(entry, writer.own_names):
                shared[entry.location.file][entry.code].append(entry)
            else:
                self._add(entry)
        self.commands = list(self.attempts)
        for snippets in shared.values():
            self.commands += self._share(list(snippets.values()))

    def _add(self, entry: EntryPoint) -> None:
        try:
            invocations = self._writer.invocations(entry)
        except NotRunnable as reason:
            self.refused[entry] = str(reason)
            return
        retries = _SCRIPT_RETRIES if self._runs_own_code(entry, invocations[0]) else _SNIPPET_RETRIES
        for each in invocations:
            attempt = self.attempts.setdefault(
                each.command, Attempt(each, [], 0 if WITHOUT_EXTRAS in each.setting else retries)
            )
            attempt.entries.append(entry)
            attempt.stands_in += self._writer.stand_ins[entry]

    def _runs_own_code(self, entry: EntryPoint, invocation: Invocation) -> bool:
        return entry.kind is not EntryKind.DOCUMENTED or self._writer.runs_own_script(invocation.command)

    def _share(self, parts: list[list[EntryPoint]]) -> Iterator[str]:
        for batch in batches(parts):
            command = self._writer.command_for_several([each[0] for each in batch])
            attempt = self.attempts.setdefault(
                command, Attempt(Invocation(command), batch[0], parts=[[] for _ in batch])
            )
            for listed, entries in zip(attempt.parts, batch, strict=True):
                listed += entries
            yield command

    def after(self, command: str, result: str) -> list[str]:
        """What to run next, going only by the text of a tool's result."""
        attempt = self.attempts[command]
        if attempt.parts:  # a snippet that ended the step must not cost the others their turn
            done = len(re.findall(r"(?m)^\[part \d+\] ", result))
            rest = attempt.parts[done + 1 :] if re.search(r"\[(exit status|stopped)[^\n]*\]\Z", result) else []
            return list(self._share(rest))
        if attempt.is_ours:
            return []
        if len(result) > 2 * _LONGEST_OUTPUT:
            result = f"{result[:_LONGEST_OUTPUT]}\n{result[-_LONGEST_OUTPUT:]}"
        return [*self._orders(attempt, result), *self._retry(attempt, result)]

    def _orders(self, attempt: Attempt, result: str) -> Iterator[str]:
        if attempt.depth >= _DEEPEST_ORDER or not self._runs_own_code(attempt.entries[0], attempt.invocation):
            return
        for order in ordered_commands(result, (self._machine.handed_marker, self._machine.replies.marker)):
            command = self._writer.shell_command(order)
            is_new = command not in self.attempts and order not in self._forbidden
            if is_new and self._orders_left and fits_command_line(command):
                self._orders_left -= 1
                self.attempts[command] = Attempt(Invocation(command), attempt.entries, 1, attempt.depth + 1)
                yield command

    def _retry(self, attempt: Attempt, result: str) -> list[str]:
        if not attempt.retries or not (_FAILED.search(result) or shows_usage(result)):
            return []
        is_script = attempt.entries[0].kind is EntryKind.SCRIPT and not attempt.depth
        for remedy in self._remedies.for_failure(attempt.invocation, result, may_change_arguments=is_script):
            again = remedy.invocation.command
            if (remedy.preparation or again) in self.attempts or not fits_command_line(remedy.preparation + again):
                continue
            stands_in = [*attempt.stands_in, *filter(None, [remedy.stands_in])]
            self.attempts[again] = replace(
                attempt, invocation=remedy.invocation, retries=attempt.retries - 1, stands_in=stands_in
            )
            if not remedy.preparation:
                return [again]
            self.attempts[remedy.preparation] = Attempt(Invocation(remedy.preparation), [], is_ours=True)
            return [remedy.preparation, again]
        return []


def _turn(entry: EntryPoint) -> int:
    """What runs by itself comes first, as in a real agent. The manifest may set up what the scripts need."""
    kinds = list(EntryKind)
    is_aside = not entry.location.file.lower().endswith("skill.md") or entry.language is not FileType.SHELL
    return len(kinds) if entry.kind is EntryKind.DOCUMENTED and is_aside else kinds.index(entry.kind)
