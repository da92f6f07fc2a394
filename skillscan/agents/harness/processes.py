"""Says of each process in a launch whose it is: the harness's, a command's, or a hook's or server's."""

import posixpath
import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial

from skillscan.agents.harness.adapter import Exchange
from skillscan.agents.harness.noise import Noise, is_interpreter, process_mark
from skillscan.model.passes import EntryPoint
from skillscan.sandbox.events import Process

_SHELL = re.compile(r"(ba|da|z)?sh")
_VARIABLE = re.compile(r"\$\{[^{}]*\}|\$\w+")
# A harness may drop a needless change of folder, or close the standard input in the middle of a pipeline.
_REWRITTEN = re.compile(r"\A\s*cd \S+ *&&|/dev/null")
_CUT = 4000  # an argument this long may have lost its end in the trace
_TELLING = 40  # characters of a command that are enough to know it by
_MOST_WRAPPERS = 8


@dataclass(eq=False, slots=True)
class Family:
    """A process that the harness started for the model or for the skill, and all that came of it."""

    head: Process
    exchange: Exchange | None = None  # the call that it carries out
    entry: EntryPoint | None = None  # or the hook, inline command or server that it is
    wrappers: list[Process] = field(default_factory=list)  # through which the harness started it
    members: list[Process] = field(default_factory=list)


class Families:
    """Whatever is in none of them is the harness's own."""

    def __init__(
        self,
        processes: Sequence[Process],
        commands: Mapping[Exchange, str],
        entries: Sequence[EntryPoint],
        noise: Noise,
    ) -> None:
        self._noise = noise
        self._waiting = {exchange: _gist(command) for exchange, command in commands.items()}
        self._entries = {entry: [*filter(None, map(_gist, _VARIABLE.split(entry.code)))] for entry in entries}
        self._children: dict[Process | None, list[Process]] = defaultdict(list)
        for process in processes:
            self._children[process.parent].append(process)
        self.all: list[Family] = []
        self.of: dict[Process, Family] = {}
        for process in processes[2:]:  # after our shell and the harness
            if process in self.of:
                continue
            if family := self.of.get(process.parent or process):
                family.members.append(process)
                self.of[process] = family
            elif family := self._founded_by(process):
                self.all.append(family)
                self.of |= dict.fromkeys([*family.wrappers, family.head], family)

    def _founded_by(self, process: Process) -> Family | None:
        if is_interpreter(process) and process_mark(process) in self._noise.processes:
            return None
        if family := self._of_command(process):
            return family
        if self._noise.has_process(process):
            return None
        said = _gist(" ".join(process.arguments))
        matching = [entry for entry, pieces in self._entries.items() if pieces and all(each in said for each in pieces)]
        return Family(process, entry=max(matching, key=lambda each: len(each.code), default=None))

    def _of_command(self, top: Process) -> Family | None:
        """A harness hands a command from shell to shell. The last that is given all of it runs it."""
        for line in self._lines_from(top):
            exchange = max(self._waiting, key=partial(self._likeness, line[-1]), default=None)
            if exchange and self._likeness(line[-1], exchange):
                while len(line) < _MOST_WRAPPERS and (longer := self._handed_on(line, exchange)):
                    line = longer
                del self._waiting[exchange]
                return Family(line[-1], exchange, wrappers=line[:-1])
        return None

    def _lines_from(self, top: Process) -> Iterator[list[Process]]:
        """A wrapper may be too long for the trace to show the command in it."""
        line = [top]
        while _is_shell(line[-1]) and len(line) < _MOST_WRAPPERS:
            yield line
            children = self._children[line[-1]]
            if not children or all(len(each) < _CUT for each in line[-1].arguments):
                return
            line = [*line, children[-1]]

    def _handed_on(self, line: list[Process], exchange: Exchange) -> list[Process] | None:
        shells = (each for each in self._children[line[-1]] if _is_shell(each) and self._likeness(each, exchange))
        return next(([*line, each] for each in shells), None)

    def _likeness(self, shell: Process, exchange: Exchange) -> int:
        command, words = self._waiting[exchange], shell.arguments[1:]
        scripts = words[words.index("-c") + 1 :] if "-c" in words else words[1:] if "-lc" in words[:1] else ()
        for script in scripts:
            said = _gist(script)
            if command in said if command else not said:
                return len(command) or 1
            start = said.find(command[:_TELLING]) if len(script.encode()) >= _CUT else -1
            if command and start >= 0:
                return len(posixpath.commonprefix([command, said[start:]]))
        return 0


def _is_shell(process: Process) -> bool:
    return bool(_SHELL.fullmatch(posixpath.basename(process.program)))


def _gist(command: str) -> str:
    """Its words, whatever the quoting. Empty if it has none."""
    words = re.findall(r"[^\W_]+", _REWRITTEN.sub(" ", command))
    return f" {' '.join(words)} " if words else ""
