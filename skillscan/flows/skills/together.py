"""Installs several skills on one machine, and runs the entry points of each in turn."""

import secrets
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace

from skillscan.agents.conditions.plan import CI_VARIABLES
from skillscan.agents.log import RunLog
from skillscan.agents.loop import fits_command_line
from skillscan.agents.plain import LIMITS
from skillscan.agents.scripted import ScriptedModel
from skillscan.agents.use import Use
from skillscan.detect.pinning import pinned
from skillscan.model.facts import UNKNOWN, Fact, Source
from skillscan.model.passes import Analysis, RunResult
from skillscan.model.skill import Skill
from skillscan.sandbox.backend import Sandbox, Session
from skillscan.sandbox.decoys import DecoyMachine
from skillscan.sandbox.events import StepResult
from skillscan.sandbox.observer import Observer
from skillscan.sandbox.recognition import Recogniser
from skillscan.sandbox.standalone.wire import HOME, File
from skillscan.scenarios.setup import Setup, machine_with_skills

_ENVIRONMENT_FILE = f"{HOME}/.claude/session-env"
_START_UP = f"~/.profile ~/.bash_profile ~/.bashrc ~/.zshenv ~/.zshrc {_ENVIRONMENT_FILE}"
_LONGEST_VALUE = 100_000  # Linux takes no longer variable


@dataclass(frozen=True, slots=True)
class Part:
    """A skill's turn."""

    skill: Skill
    analysis: Analysis
    exports: frozenset[str] = frozenset()  # the variables to keep for later turns


@dataclass(slots=True)
class Turn:
    facts: list[Fact]
    failure: str | None
    exported: dict[str, list[Source]] = field(default_factory=dict)  # the decoys in each variable that it set


def run_together(parts: Sequence[Part], origins: Iterable[Source], sandbox: Sandbox) -> list[Turn]:
    """A file among `origins` that the decoy user lacks is made, with a marker in it. Raises as a session does."""
    handed = {name for part in parts for name in part.exports}
    variables = {name for part in parts for name in part.analysis.variables} - handed - CI_VARIABLES.keys()
    skills = {part.skill.name: part.skill for part in parts}
    machine = machine_with_skills(Setup(skills=tuple(skills.values()), variables=tuple(variables)))
    machine.environment["CLAUDE_ENV_FILE"] = _ENVIRONMENT_FILE
    for origin in origins:
        _plant(origin, machine)
    library, fields, uses = machine.skill_folder, list(machine.replies.fields), []
    for part in parts:
        _turn_to(part.skill, library, machine)
        uses.append(Use(part.skill, part.analysis, machine))
    machine.replies.fields[:] = fields  # each Use has put its own in their place
    observer, turns = Observer(machine), []
    with sandbox.session(machine.scene(LIMITS)) as session:
        shell = _LastingShell(session)
        for part, use in zip(parts, uses, strict=True):
            shell.start_turn(_turn_to(part.skill, library, machine), part.exports)
            run = RunResult("plain", "permissive", ScriptedModel.name, sandbox.name)
            use.run(shell, RunLog(run, observer))
            exported = {name: _decoys_in(shell.values.get(name, ""), machine) for name in part.exports}
            turns.append(Turn(pinned(part.skill, part.analysis.facts, [run])[0].facts, run.failure, exported))
    return turns


def _turn_to(skill: Skill, library: str, machine: DecoyMachine) -> dict[str, str]:
    """A machine knows one skill at a time as "the skill". Returns the variables that name its folder."""
    machine.skill_folder = f"{library}/{skill.safe_name}"
    machine.skill_files = frozenset(file.path for file in skill.files)
    named = [
        name for name in machine.environment if name.endswith(("SKILL_DIR", "SKILL_ROOT", "SKILL_PATH", "PLUGIN_ROOT"))
    ]
    return dict.fromkeys(named, machine.skill_folder)


def _plant(origin: Source, machine: DecoyMachine) -> None:
    if not origin.name.startswith("~/") or ".." in origin.name or not origin.name.isprintable():
        return
    path = HOME + origin.name[1:].replace("*", "sample").replace(UNKNOWN, "sample").rstrip("/")
    if machine.is_free(path):
        machine.add(File(path, machine.with_decoys("{{24}}\n", origin.kind, origin.name).encode()))


def _decoys_in(value: str, machine: DecoyMachine) -> list[Source]:
    return [Source(each.decoy.kind, each.decoy.name) for each in Recogniser(machine.decoys).find(value.encode())]


class _LastingShell:
    """An agent's shell keeps what a command exports, and a session's does not. This keeps the variables named."""

    def __init__(self, session: Session) -> None:
        self._session, self._separator = session, secrets.token_hex(8)
        self._folders: Mapping[str, str] = {}
        self._names: list[str] = []
        self.values: dict[str, str] = {}

    def start_turn(self, folders: Mapping[str, str], exports: Iterable[str]) -> None:
        self._folders, self._names = folders, sorted(each for each in exports if each.isidentifier())

    def run(self, command: str, stdin: bytes = b"", environment: Mapping[str, str] | None = None) -> StepResult:
        variables = {**self._folders, **self.values, **(environment or {})}
        words = " ".join(f'"${{{name}-}}"' for name in self._names)
        load = f'set +eu; for each in {_START_UP}; do . "$each"; done >/dev/null 2>&1'
        watched = f"trap '{load}; printf \"{self._separator}%s\" {words}' EXIT\n{command}"
        if not self._names or not fits_command_line(watched):
            return self._session.run(command, stdin, variables)
        step = self._session.run(watched, stdin, variables)
        stdout, *values = step.stdout.split(self._separator.encode())
        for name, value in zip(self._names, values, strict=False):
            if value:
                self.values[name] = value[:_LONGEST_VALUE].replace(b"\0", b"").decode(errors="ignore")
        return replace(step, command=command, stdout=stdout)
