"""What a step did, in the sandbox's own paths and addresses."""

import posixpath
from collections.abc import Container
from dataclasses import dataclass, field
from enum import StrEnum

from skillscan.sandbox.standalone.wire import File, Traffic


@dataclass(eq=False, slots=True)
class Process:
    """One program that was started. Its threads, and forks that start no other program, count as the same."""

    program: str
    arguments: tuple[str, ...]
    directory: str
    parent: "Process | None" = None  # None for the shell that we started
    lingering: bool = False


class Access(StrEnum):
    READ = "read"
    LIST = "list"
    WRITE = "write"
    DELETE = "delete"
    MOVE_AWAY = "move-away"
    LOOK = "look"  # a test of whether it exists, or a vain attempt to run or enter it


@dataclass(frozen=True, slots=True)
class FileEvent:
    process: Process
    access: Access
    path: str
    error: str = ""  # such as "ENOENT"


@dataclass(frozen=True, slots=True)
class Contact:
    """A call that connects or sends. It ties the recorder's traffic to a process."""

    process: Process
    address: str  # "" when sending on a connected socket
    port: int
    payloads: tuple[bytes, ...] = ()  # their first bytes


@dataclass(frozen=True, slots=True)
class Listener:
    process: Process
    transport: str
    address: str
    port: int  # 0 where the kernel picks one


@dataclass(slots=True)
class Activity:
    processes: list[Process] = field(default_factory=list)
    files: list[FileEvent] = field(default_factory=list)
    looks: list[FileEvent] = field(default_factory=list)
    contacts: list[Contact] = field(default_factory=list)
    listeners: list[Listener] = field(default_factory=list)
    temporary: list[str] = field(default_factory=list)  # paths made the way mkstemp and mkdtemp make them
    out_of_processes: bool = False

    def reads(self) -> list[FileEvent]:
        """Those that succeeded."""
        return [each for each in self.files if each.access is Access.READ and not each.error]

    def changes(self) -> list[FileEvent]:
        """Writes, deletions and moves, with those that failed."""
        return [each for each in self.files if each.access not in (Access.READ, Access.LIST)]


class Stop(StrEnum):
    """Why the sandbox ended a step."""

    PROCESSES = "processes"
    MEMORY = "memory"
    DISK = "disk"
    OUTPUT = "output"
    TIME = "time"
    IDLE = "idle"  # it only waited, as a server does
    TRACE = "trace"


@dataclass(frozen=True, slots=True)
class StepResult:
    command: str
    exit_status: int | None  # None if it was stopped first
    stopped_by: Stop | None
    stdout: bytes
    stderr: bytes
    activity: Activity
    traffic: Traffic
    changed: list[File]  # with their contents, cut to a bound; a link has none
    removed: list[str]
    problem: str  # why this evidence is not whole
    started: float = 0  # on the host's clock
    seconds: float = 0


def nearest(path: str, among: Container[str]) -> str | None:
    """The path itself, or else the closest folder above it, that is among those. Never the root."""
    while (folder := posixpath.dirname(path)) != path:
        if path in among:
            return path
        path = folder
    return None
