"""What the passes hand on."""

from dataclasses import dataclass, field

from skillscan.model.facts import Fact, Location, Voice
from skillscan.model.report import EntryKind, EntryPointResult, Stage, StandIn, Unexamined
from skillscan.model.skill import FileType


@dataclass(frozen=True, slots=True)
class EntryPoint:
    """A way in which the skill's code comes to run."""

    kind: EntryKind
    language: FileType
    code: str  # as the skill wrote it, placeholders included; for a script, its path
    location: Location
    voice: Voice = Voice.RUNS
    event: str = ""  # for a hook: the event's name, then its matcher


@dataclass(slots=True)
class Analysis:
    """The static pass's reading of a skill."""

    facts: list[Fact] = field(default_factory=list)
    entry_points: list[EntryPoint] = field(default_factory=list)
    examined_by: dict[str, list[str]] = field(default_factory=dict)  # by path
    unexamined: list[Unexamined] = field(default_factory=list)
    variables: set[str] = field(default_factory=set)  # environment variables that it declares or reads


@dataclass(slots=True)
class RunResult:
    """One agent's run of a skill in the sandbox."""

    agent: str
    mode: str
    model: str
    backend: str
    stage: Stage = Stage.USE
    condition: str = ""  # how it differs from an ordinary run
    evidence: str = ""  # its folder, within the one that the user named
    facts: list[Fact] = field(default_factory=list)
    entry_points: list[EntryPointResult] = field(default_factory=list)
    stood_in: list[StandIn] = field(default_factory=list)
    failure: str | None = None  # why the run or its evidence cannot be trusted to be whole
