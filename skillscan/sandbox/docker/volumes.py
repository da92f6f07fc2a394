"""A scene's folders as volumes, since the engine may be on another machine."""

from __future__ import annotations

import hashlib
import os
import re
import tarfile
from contextlib import closing
from pathlib import Path
from typing import IO, TYPE_CHECKING, cast

from skillscan.sandbox.backend import SandboxFailure
from skillscan.sandbox.docker.container import Allowance, Container, Volume
from skillscan.sandbox.docker.engine import explain
from skillscan.sandbox.standalone import wire
from skillscan.sandbox.standalone.store import VOLUMES

if TYPE_CHECKING:
    from docker import APIClient

_TURN_SECONDS = 1800  # another scanner's upload to a remote engine


class Volumes:
    def __init__(self, engine: APIClient, image: str) -> None:
        self._engine, self._image = engine, image
        self._filled: set[str] = set()

    def holding(self, folder: Path) -> str:
        """The name of a volume. Uploads the folder unless that has been done."""
        try:
            if (name := _name_for(folder)) not in self._filled:
                self._fill(name, folder)
        except OSError as error:
            raise SandboxFailure(f"{folder} cannot be mounted: {explain(error)}") from error
        self._filled.add(name)
        return name

    def _fill(self, name: str, folder: Path) -> None:
        volume = Volume(name, VOLUMES, is_writable=True)
        # No limit on memory: it runs nothing of a skill's, and an engine may keep its volumes in memory.
        allowance = Allowance(("DAC_OVERRIDE",), memory=0, threads=8, volumes=(volume,))
        with closing(Container(self._engine, self._image, "store", allowance)) as store:
            if isinstance(store.receive(object, _TURN_SECONDS), wire.Upload):
                pieces = _Pieces(store)
                with tarfile.open(fileobj=cast(IO[bytes], pieces), mode="w|", bufsize=wire.MB) as archive:
                    archive.add(folder.resolve(), ".")
                store.send_bytes(b"0\n")
                store.receive(wire.Ready, _TURN_SECONDS)


class _Pieces:
    """Sends each with its size before it."""

    def __init__(self, store: Container) -> None:
        self._store = store

    def write(self, data: bytes) -> None:
        if data:
            self._store.send_bytes(b"%d\n%s" % (len(data), data))


def _name_for(folder: Path) -> str:
    """A folder that is made again under the same name is another."""
    identity = b"%s %d" % (os.fsencode(folder.resolve()), folder.stat().st_mtime_ns)
    readable = re.sub(r"[^\w.-]", "-", folder.name, flags=re.ASCII)[:60]
    return f"skillscan-{readable}-{hashlib.sha256(identity).hexdigest()[:16]}"
