"""What every back end provides."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass, field
from typing import Protocol, Self

from skillscan.model.errors import SkillscanError
from skillscan.sandbox.events import StepResult
from skillscan.sandbox.standalone.wire import HOME, File, Limits, Replies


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
