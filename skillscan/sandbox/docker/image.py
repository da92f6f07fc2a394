"""The image: named by what it is made from, and built once."""

from __future__ import annotations

import fcntl
import hashlib
import io
import os
import tarfile
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

from skillscan.data import RUNTIME
from skillscan.model.errors import SandboxUnavailable
from skillscan.sandbox.docker.engine import explain

if TYPE_CHECKING:
    from docker import APIClient

BASE_VARIABLE = "SKILLSCAN_BASE_IMAGE"
_BUILD_REMEDY = f"let the engine reach its registry, Debian and PyPI, or set {BASE_VARIABLE} to a base that it has"


def tag() -> str:
    digest = hashlib.sha256(_context() + os.environ.get(BASE_VARIABLE, "").encode())
    return f"skillscan-runtime:{digest.hexdigest()[:16]}"


def is_built(engine: APIClient) -> bool:
    try:
        return bool(engine.images(tag(), quiet=True))
    except OSError as error:
        raise SandboxUnavailable(f"the Docker engine failed: {explain(error)}", "restart it") from error


def build_if_missing(engine: APIClient, say: Callable[[str], None]) -> None:
    if is_built(engine):
        return
    # Scanners that start together take turns, and all but the first find the image there.
    with (RUNTIME / "Dockerfile").open("rb") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if not is_built(engine):
            say(f"Building the image {tag()}. This happens once, and takes a few minutes.")
            _build(engine, say)


def _build(engine: APIClient, say: Callable[[str], None]) -> None:
    from docker.errors import DockerException

    base = os.environ.get(BASE_VARIABLE)
    try:
        for event in engine.build(
            fileobj=io.BytesIO(_context()),
            custom_context=True,
            tag=tag(),
            buildargs={"BASE": base} if base else {},
            forcerm=True,
            decode=True,
        ):
            if "error" in event:
                raise DockerException(event["error"])
            # A download reports each of its chunks, with a progress bar.
            if not event.get("progress"):
                for line in (event.get("stream") or event.get("status", "")).splitlines():
                    if line.strip():
                        say(f"  {line.strip()}")
    except (DockerException, OSError) as error:
        raise SandboxUnavailable(f"the image could not be built: {explain(error)}", _BUILD_REMEDY) from error


def _context() -> bytes:
    """The same bytes from every install: no owners, modes or times."""
    paths: list[Path] = [RUNTIME / "Dockerfile", *sorted((RUNTIME / "image").glob("[!.]*"))]
    packed = io.BytesIO()
    with tarfile.open(fileobj=packed, mode="w", format=tarfile.USTAR_FORMAT) as archive:
        for path in paths:
            content = path.read_bytes().replace(b"\r\n", b"\n")  # a checkout made on Windows
            member = tarfile.TarInfo(path.relative_to(RUNTIME).as_posix())
            member.size = len(content)
            archive.addfile(member, io.BytesIO(content))
    return packed.getvalue()
