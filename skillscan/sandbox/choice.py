"""Which back end runs a skill."""

import sys
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from functools import partial
from typing import NoReturn

from skillscan.model.errors import SandboxUnavailable, UsageError
from skillscan.sandbox import host
from skillscan.sandbox.backend import Sandbox, Scene, Session
from skillscan.sandbox.bwrap import BwrapSandbox
from skillscan.sandbox.supervised import SupervisedSandbox


def open_sandbox(choice: str = "auto") -> Sandbox:
    """Returns while the recorder starts. Isolation is verified at first use. Downloads nothing."""
    if choice not in _BACK_ENDS:
        raise UsageError(f"there is no sandbox named {choice!r}; choose auto, bwrap or docker")
    try:
        return _BACK_ENDS[choice]()
    except SandboxUnavailable as error:
        return _Missing(error)


def prepare_sandbox(choice: str) -> Callable[[], Sandbox]:
    """Does once, and with no time limit, what each worker must not do for itself. Returns what they open one with."""
    try:
        if choice == "docker":
            _build_image()
        elif choice == "auto" and host.is_doubtful():
            with _Auto() as trial:
                trial.verify()
                choice = trial.name
    except SandboxUnavailable as error:
        return partial(_Missing, error)
    return partial(open_sandbox, choice)


def _build_image() -> None:
    from skillscan.sandbox.docker import engine, image

    with closing(engine.connect()) as connection:
        image.build_if_missing(connection, _say)


def _open_docker() -> SupervisedSandbox:
    from skillscan.sandbox.docker.sandbox import DockerSandbox

    return DockerSandbox()


def _say(line: str) -> None:
    if sys.stderr:
        print(line, file=sys.stderr, flush=True)


class _Auto(Sandbox):
    """bubblewrap, unless it proves not to work. So the name is settled only once a session has started."""

    def __init__(self) -> None:
        self._unavailable: SandboxUnavailable | None = None
        self._chosen: SupervisedSandbox
        try:
            self._chosen = BwrapSandbox()
        except SandboxUnavailable as error:
            self._fall_back(error)
        self.name = self._chosen.name

    def verify(self) -> None:
        if self._unavailable:
            raise self._unavailable
        try:
            self._chosen.verify()
        except SandboxUnavailable as error:
            self._chosen.close()
            self._fall_back(error)

    def _fall_back(self, first: SandboxUnavailable) -> None:
        docker = None
        try:
            docker = _open_docker()
            docker.verify()
        except BaseException as second:
            if docker:
                docker.close()
            if not isinstance(second, SandboxUnavailable):
                raise
            cause = f"no sandbox works (bwrap: {first.cause}; docker: {second.cause})"
            self._unavailable = SandboxUnavailable(cause, f"for bwrap, {first.remedy}; for docker, {second.remedy}")
            raise self._unavailable from second
        self._chosen, self.name = docker, docker.name
        _say(f"Using the Docker sandbox, since bubblewrap's does not work here: {first.cause}")

    @contextmanager
    def session(self, scene: Scene) -> Iterator[Session]:
        self.verify()
        with self._chosen.session(scene) as session:
            yield session

    def close(self) -> None:
        self._chosen.close()


class _Missing(Sandbox):
    """Says why there is no sandbox when one is first needed, so that the static pass can go ahead."""

    name = "none"

    def __init__(self, error: SandboxUnavailable) -> None:
        self._error = error

    def session(self, scene: Scene) -> NoReturn:
        raise self._error

    def close(self) -> None:
        pass


_BACK_ENDS: dict[str, Callable[[], Sandbox]] = {"auto": _Auto, "bwrap": BwrapSandbox, "docker": _open_docker}
