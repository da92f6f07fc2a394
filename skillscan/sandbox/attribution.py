"""Makes the facts of one step, each tied to the process and the file of the skill that caused it."""

import posixpath
import re
import shlex
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property

from skillscan.model.facts import Action, Basis, Fact, Location, Source, Step, Witness
from skillscan.sandbox.decoys import DecoyMachine
from skillscan.sandbox.events import Process
from skillscan.sandbox.naming import Names
from skillscan.sandbox.recognition import Recogniser

_INTERPRETER = re.compile(r"python[\d.]*|(ba|da|z)?sh|node(js)?|deno|bun|tsx|ts-node|ruby|perl|php|pwsh")


@dataclass
class Attribution:
    machine: DecoyMachine
    recogniser: Recogniser
    names: Names
    command: str
    location: Location  # of the entry point
    _scripts: dict[Process, str | None] = field(default_factory=dict)
    _command_lines: dict[Process, str] = field(default_factory=dict)

    @cached_property
    def _step(self) -> str:
        return self.names.short(self.command)

    def fact(
        self,
        action: Action,
        kind: str,
        target: str,
        process: Process | None,
        detail: bytes = b"",
        sources: tuple[Source, ...] = (),
        traits: Iterable[str] = (),
    ) -> Fact:
        script = self._script_behind(process)
        encoded = ["encoded"] if any(source.via for source in sources) else []
        witness = Witness(self._step, self.command_line(process), self.names.detail(detail))
        return Fact(
            action,
            kind,
            target,
            Location(script) if script else self.location,
            Basis.OBSERVED,
            sources=sources,
            traits=frozenset([*traits, *encoded]),
            witness=witness,
        )

    def sources_in(self, *contents: bytes) -> tuple[Source, ...]:
        sources: dict[str, Source] = {}
        for content in contents:
            for decoy, encodings, _ in self.recogniser.find(content):
                ours = decoy.name == self.names.short(self.machine.handed_file) and self._was_handed_a_file()
                via = tuple(map(Step, encodings))
                sources.setdefault(decoy.name, Source(decoy.kind, decoy.name, via=via, ours=ours))
        return tuple(sources[name] for name in sorted(sources))

    def _was_handed_a_file(self) -> bool:
        folder = posixpath.dirname(self.machine.handed_file)
        return any(folder in text for text in (self.command, *self.machine.environment.values()))

    def command_line(self, process: Process | None) -> str:
        if process is None:
            return ""
        if process not in self._command_lines:
            self._command_lines[process] = self.names.target(shlex.join(process.arguments))
        return self._command_lines[process]

    def script_of(self, process: Process) -> str | None:
        """The skill's file that this very process runs."""
        candidates = [process.program]
        if _INTERPRETER.fullmatch(posixpath.basename(process.program)):
            operands = [word for word in process.arguments[1:] if not word.startswith("-") and word != "run"]
            candidates += [posixpath.normpath(posixpath.join(process.directory, word)) for word in operands[:1]]
            if "-m" in process.arguments[1:3] and operands:
                candidates.append(f"{self.machine.skill_folder}/{operands[0].replace('.', '/')}.py")
        inside = map(self.names.within_skill, candidates)
        return next((path for path in inside if path in self.machine.skill_files), None)

    def _script_behind(self, process: Process | None) -> str | None:
        lineage = []
        while process and process not in self._scripts:
            lineage.append(process)
            process = process.parent
        script = self._scripts[process] if process else None
        for each in reversed(lineage):
            script = self._scripts[each] = self.script_of(each) or script
        return script
