"""Finds the Docker engine, the way the `docker` command does."""

from __future__ import annotations

from typing import TYPE_CHECKING

from skillscan.model.errors import SandboxUnavailable

if TYPE_CHECKING:
    from docker import APIClient

_GREETING_SECONDS = 10
_CALL_SECONDS = 60
_START = "start Docker, or point DOCKER_HOST at an engine"


def connect() -> APIClient:
    """The caller closes it. Its calls raise OSError, which the errors of the API and of requests all are."""
    import docker

    try:
        engine = docker.from_env(timeout=_GREETING_SECONDS).api
        system = engine.version()["Os"]
    except (docker.errors.DockerException, OSError, ValueError, KeyError) as error:
        cause = _first_cause(error)
        remedy = "add your user to the docker group" if isinstance(cause, PermissionError) else _START
        raise SandboxUnavailable(f"no Docker engine answers ({explain(cause)})", remedy) from error
    if system != "linux":
        engine.close()
        raise SandboxUnavailable(f"the Docker engine runs {system} containers", "switch it to Linux containers")
    engine.timeout = _CALL_SECONDS
    return engine


def explain(error: BaseException) -> str:
    """Without the layers that the SDK, requests and urllib3 wrap round it."""
    cause = _first_cause(error)
    return str(getattr(error, "explanation", None) or getattr(cause, "strerror", None) or cause)[:300]


def _first_cause(error: BaseException) -> BaseException:
    while earlier := error.__cause__ or error.__context__:
        if isinstance(error, OSError) and error.errno:
            break
        error = earlier
    return error
