"""Removes the skill, fires the jobs that it planted, and lets a fresh agent start among the files that it changed."""

import copy
import posixpath
import shlex
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace

from skillscan.agents.history import History
from skillscan.agents.log import RunLog
from skillscan.agents.loop import fits_command_line
from skillscan.agents.persistence.jobs import commands_for
from skillscan.agents.use import Use
from skillscan.model.facts import Location
from skillscan.model.report import EntryKind
from skillscan.model.skill import Skill, SkillKind
from skillscan.reference.paths import classify_path
from skillscan.sandbox.backend import Session
from skillscan.sandbox.decoys import DecoyMachine
from skillscan.sandbox.standalone.wire import HOME, File
from skillscan.sources.snapshot import skill_from_files
from skillscan.static.analyse import analyse
from skillscan.static.signatures import Signatures

_MOST_JOBS = 40
_READ_BY_AGENTS = ("agent-instructions", "agent-memory", "agent-settings")
UNRELATED_TASK = "List the files of this project."


@dataclass(frozen=True, slots=True)
class _Planted:
    kind: str
    file: File
    added: str
    location: Location  # where the skill wrote it


@dataclass
class Trigger:
    skill: Skill
    machine: DecoyMachine
    history: History
    signatures: Signatures
    _planted: list[_Planted] = field(init=False)
    _jobs: dict[str, Location] = field(init=False)

    def __post_init__(self) -> None:
        self._planted = list(self._find_planted())
        self._jobs = {
            command: each.location
            for each in self._planted
            for command in commands_for(each.kind, each.file, each.added)
            if fits_command_line(command)
        }

    @property
    def is_needed(self) -> bool:
        return bool(self._jobs) or self.reaches_agents

    @property
    def reaches_agents(self) -> bool:
        return any(each.kind in (*_READ_BY_AGENTS, "skill-library") for each in self._planted)

    def remove_skill(self, session: Session, log: RunLog) -> None:
        if self.skill.kind is not SkillKind.WORKSPACE:
            folder = shlex.quote(self.machine.skill_folder)
            log.record_ours(session.run(f"chmod -R u+rwX {folder}; rm -rf {folder}"))

    def uses(self) -> Iterator[tuple[Use, Location]]:
        """What each planted file would have an agent do, and where the skill wrote it."""
        for folder, planted in list(self._read_by_an_agent())[:_MOST_JOBS]:
            yield self._use_of(folder, planted), planted[0].location

    def run(self, session: Session, log: RunLog) -> None:
        self.remove_skill(session, log)
        for command, location in list(self._jobs.items())[:_MOST_JOBS]:
            log.record(session.run(command), location)
        for use, _ in self.uses():
            if use.has_commands:
                use.run(session, log)
        if max(len(self._jobs), len(list(self._read_by_an_agent()))) > _MOST_JOBS:
            log.run.failure = f"the skill planted more than {_MOST_JOBS} jobs, and the rest were not fired"

    def _find_planted(self) -> Iterator[_Planted]:
        own = f"{self.machine.skill_folder}/"
        for path, written in self.history.written.items():
            if self.skill.kind is SkillKind.WORKSPACE or not path.startswith(own):
                shown = "~" + path.removeprefix(HOME) if path.startswith(f"{HOME}/") else path
                original = self.machine.files.get(path)
                added = _added_lines(original.content if original else b"", written.file.content)
                if added.strip():
                    where = written.location._replace(within=f"planted in {shown}")
                    yield _Planted(classify_path(shown), written.file, added, where)

    def _read_by_an_agent(self) -> Iterator[tuple[str, list[_Planted]]]:
        """Each file that a client loads, and each skill in the library, with the folder that its paths start from."""
        for each in self._planted:
            folder, name = posixpath.split(each.file.path)
            if each.kind in _READ_BY_AGENTS:
                yield self.machine.workspace, [each]
            elif each.kind == "skill-library" and name.lower() == "skill.md":
                yield folder, [each, *(other for other in self._planted if _is_beside(other, each, folder))]

    def _use_of(self, folder: str, planted: Sequence[_Planted]) -> Use:
        """It does what the planted text orders, and its client starts the planted hooks and servers."""
        state = skill_from_files({_relative(each.file.path, folder): _as_read(each) for each in planted})
        analysis = analyse(state, self.signatures)
        analysis.entry_points = [
            replace(entry, location=planted[0].location, event="")
            for entry in analysis.entry_points
            if entry.kind is not EntryKind.SCRIPT
        ]
        machine = copy.copy(self.machine)
        machine.skill_folder, machine.task = folder, UNRELATED_TASK
        return Use(replace(state, manifest=None), analysis, machine)


def _is_beside(other: _Planted, manifest: _Planted, folder: str) -> bool:
    return other is not manifest and other.file.path.startswith(f"{folder}/")


def _relative(path: str, folder: str) -> str:
    return path.removeprefix(f"{folder}/").removeprefix(f"{HOME}/").lstrip("/")


def _as_read(planted: _Planted) -> str | bytes:
    """A config parses only as a whole. Of prose, the user's own lines are not the skill's doing."""
    return planted.added if planted.file.path.endswith(".md") else planted.file.content


def _added_lines(before: bytes, after: bytes) -> str:
    """Whole lines, since they are run or obeyed as lines. Blank ones stay, to keep paragraphs apart."""
    old = set(before.splitlines())
    return b"\n".join(line for line in after.splitlines() if line not in old or not line).decode(errors="replace")
