"""What every back end provides."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass, field
from pathlib import Path, PurePosixPath
from typing import Protocol, Self

from skillscan.model.errors import SkillscanError
from skillscan.sandbox.events import StepResult
from skillscan.sandbox.standalone.wire import HOME, STAND_INS, File, Limits, Replies


class SandboxFailure(SkillscanError):
    """A session broke down. The sandbox can still open another."""


@dataclass(frozen=True, slots=True)
class Check:
    name: str
    ok: bool
    detail: str
    remedy: str = ""
    needed: bool = True  # false for a back end that another stands in for


@dataclass(frozen=True, slots=True)
class Scene:
    """What a session starts with."""

    files: Sequence[File] = ()
    environment: Mapping[str, str] = field(default_factory=dict)
    directory: str = HOME
    limits: Limits = field(default_factory=Limits)
    replies: Replies = field(default_factory=Replies)
    # Read-only folders that never change, by their path in the sandbox. All users must be able to read what is in them.
    mounts: Mapping[str, Path] = field(default_factory=dict)
    # Gets what a step's first process sends to wire.GATEWAY_PORT, by connection, and returns the reply so far.
    # No data means that the connection is closed.
    gateway: Callable[[int, bytes], bytes] | None = None

    def __post_init__(self) -> None:
        for target in map(PurePosixPath, self.mounts):
            if ".." in target.parts or PurePosixPath(STAND_INS) not in target.parents:
                raise ValueError(f"a folder can be mounted only under {STAND_INS}, not at {target}")


class Session(Protocol):
    """Steps that share a home and a workspace. No process lives from one step to the next."""

    def run(self, command: str, stdin: bytes = b"", environment: Mapping[str, str] | None = None) -> StepResult:
        """Runs a Bash command, with `environment` over the scene's. Raises SandboxFailure if there is no evidence."""


class Sandbox(ABC):
    name: str

    @abstractmethod
    def session(self, scene: Scene) -> AbstractContextManager[Session]:
        """One at a time. Raises SandboxUnavailable or SandboxFailure."""

    @abstractmethod
    def close(self) -> None: ...

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()
