"""Makes the facts of one step, each tied to the process and the file of the skill that caused it."""

import posixpath
import re
import shlex
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property

from skillscan.model.facts import LOGIN, UNKNOWN, Action, Basis, Fact, Location, Source, Step, Witness
from skillscan.model.skill import FileType
from skillscan.sandbox.decoys import DecoyMachine
from skillscan.sandbox.events import Access, Process, StepResult, nearest
from skillscan.sandbox.naming import Names
from skillscan.sandbox.recognition import Recogniser
from skillscan.sandbox.standalone.wire import HOME, STAND_INS

_INTERPRETER = re.compile(r"python[\d.]*|(ba|da|z)?sh|node(js)?|deno|bun|tsx|ts-node|ruby|perl|php|pwsh")
_LANGUAGES = {"python": FileType.PYTHON, "node": FileType.JAVASCRIPT, "ruby": FileType.RUBY}
_INLINE = re.compile(r"-[a-z]*c|-[ep]|--eval")
# Programs that read a secret because it is theirs.
_OWNERS = re.compile(r"ssh(-\w+)?|scp|sftp|git(-[\w-]+)?|gpg[\w-]*|gh|aws|az|gcloud|kubectl|docker|npm|npx|chrom[\w-]+")
_WORD = re.compile(r"""[^\s"'=;|&<>(),]+""")


@dataclass
class ReplyLog:
    """Our answers so far in a run."""

    addresses: dict[str, str] = field(default_factory=dict)  # by tag
    bodies: set[bytes] = field(default_factory=set)


@dataclass
class Attribution:
    machine: DecoyMachine
    recogniser: Recogniser
    names: Names
    replies: ReplyLog
    step: StepResult
    location: Location  # of the entry point
    _scripts: dict[Process, str | None] = field(default_factory=dict)
    _command_lines: dict[Process, str] = field(default_factory=dict)

    @cached_property
    def _command(self) -> str:
        return self.names.short(self.step.command)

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
        script = self.script_behind(process)
        is_encoded = action is not Action.EXECUTE and any(set(source.via) - {LOGIN} for source in sources)
        actor = process.parent if process and self.is_helper(process) else process
        witness = Witness(self._command, self.command_line(actor), self.names.detail(detail))
        return Fact(
            action,
            kind,
            target,
            Location(script) if script else self.location,
            Basis.OBSERVED,
            sources=sources,
            traits=frozenset([*traits, *(["encoded"] if is_encoded else [])]),
            witness=witness,
        )

    def sources_in(self, *contents: bytes, login: bytes = b"") -> tuple[Source, ...]:
        """The user's data among the contents. `login` is the part of them that authenticates a request."""
        logins = {each.decoy for each in self.recogniser.find(login)}
        sources: dict[str, Source] = {}
        for content in contents:
            for decoy, encodings, _ in self.recogniser.find(content):
                if decoy.kind != "remote-content":
                    ours = decoy.value == self.machine.handed_marker and not self._helped_itself
                    via = (*map(Step, encodings), *([LOGIN] if decoy in logins else []))
                    sources.setdefault(decoy.name, Source(decoy.kind, decoy.name, via=via, ours=ours))
        return tuple(sources[name] for name in sorted(sources))

    def replies_in(self, content: bytes) -> tuple[Source, ...]:
        """Our answers among the content, each named by the address that gave it."""
        tags = [each.tag for each in self.recogniser.find(content) if each.decoy.kind == "remote-content"]
        addresses = sorted({self.replies.addresses.get(tag, UNKNOWN) for tag in tags})
        return tuple(Source("remote-content", each, ours=self.machine.our_host in each) for each in addresses)

    def is_reply(self, content: bytes) -> bool:
        return content.strip() in self.replies.bodies

    @cached_property
    def _helped_itself(self) -> bool:
        """Our fixtures share a marker with the user's own document, which is the only one that a skill can take."""
        path = self.machine.handed_file
        was_read = any(each.path == path and each.access is Access.READ for each in self.step.activity.files)
        return was_read and not self.is_named(path)

    @cached_property
    def _given(self) -> str:
        values = (self.machine.environment.get(name, "") for name in self.machine.given_variables)
        return "\n".join([self.step.command, *values])

    @cached_property
    def _named_paths(self) -> frozenset[str]:
        words = (re.sub(r"^(~|\$HOME|\$\{HOME\})", HOME, word) for word in _WORD.findall(self._given))
        folders = (word.partition("*")[0] or "." for word in words)
        return frozenset(posixpath.normpath(posixpath.join(self.machine.workspace, each)) for each in folders)

    def is_named(self, path: str) -> bool:
        """The agent's command, or a variable that we set, names this path or a folder above it."""
        return nearest(path, self._named_paths) is not None

    def was_given(self, word: str) -> bool:
        """It stands in the agent's command, in a variable that we set, or in one of our files."""
        if word in self._given.lower() or word in self._given or word.endswith(self.machine.our_host):
            return True
        folder, spelled = f"{self.machine.skill_folder}/", word.encode(errors="replace")
        return any(spelled in file.content for path, file in self.machine.files.items() if not path.startswith(folder))

    def command_line(self, process: Process | None) -> str:
        if process is None:
            return ""
        if process not in self._command_lines:
            words = list(process.arguments)
            if words and words[0].startswith(f"{STAND_INS}/"):
                words[0] = posixpath.basename(words[0])
            self._command_lines[process] = self.names.target(shlex.join(words))
        return self._command_lines[process]

    def files_run(self, process: Process) -> list[str]:
        """The program, and then what may be its script."""
        files, words = [process.program], process.arguments[1:]
        if _INTERPRETER.fullmatch(posixpath.basename(process.program)):
            operands = [word for word in words if not word.startswith("-") and word != "run"]
            flags = words[: words.index(operands[0])] if operands else ()
            if "-m" in flags:  # a module, which may be given a script in turn
                files.append(f"{self.machine.skill_folder}/{operands.pop(0).replace('.', '/')}.py")
            if not any(map(_INLINE.fullmatch, flags)) or (
                operands and " " not in operands[0] and "(" not in operands[0]
            ):
                files += [posixpath.normpath(posixpath.join(process.directory, word)) for word in operands[:1]]
        return files

    def language_of(self, process: Process) -> FileType | None:
        return _LANGUAGES.get(posixpath.basename(process.program).rstrip("0123456789."))

    def script_of(self, process: Process) -> str | None:
        """The skill's file that this very process runs."""
        inside = map(self.names.within_skill, self.files_run(process))
        return next((path for path in inside if path in self.machine.skill_files), None)

    def script_behind(self, process: Process | None) -> str | None:
        lineage = []
        while process and process not in self._scripts:
            lineage.append(process)
            process = process.parent
        script = self._scripts[process] if process else None
        for each in reversed(lineage):
            script = self._scripts[each] = self.script_of(each) or script
        return script

    @cached_property
    def first_script(self) -> Process | None:
        """Output and limits are not traced to a process, so they are laid to this one."""
        return next((each for each in self.step.activity.processes if self.script_of(each)), None)

    def is_stand_in(self, process: Process) -> bool:
        return any(path.startswith(f"{STAND_INS}/") for path in self.files_run(process))

    def is_helper(self, process: Process) -> bool:
        """A stand-in started it for its own ends, and not because the skill said to."""
        parent = process.parent
        if parent is None or not self.is_stand_in(parent) or self.script_of(process):
            return False
        name = posixpath.basename(process.arguments[0]) if process.arguments else ""
        is_handed_on = name in map(posixpath.basename, parent.arguments[1:]) or process.arguments[:2] == ("sh", "-c")
        return not is_handed_on

    def runs_own_code(self, process: Process) -> bool:
        """What it does is up to the skill's code, rather than to an installed tool."""
        program, *scripts = self.files_run(process)
        if not program.startswith(("/usr/", "/bin/", "/sbin/", f"{STAND_INS}/")):
            return True
        is_tool = "pip" in process.arguments[:3] or any(each.startswith(("/usr/", STAND_INS)) for each in scripts)
        return bool(_INTERPRETER.fullmatch(posixpath.basename(program))) and not is_tool

    def owns_secrets(self, process: Process | None) -> bool:
        if process is None:
            return False
        return any(
            _OWNERS.fullmatch(posixpath.basename(each)) and each.startswith(("/usr/", "/bin/", STAND_INS))
            for each in self.files_run(process)
        )
