"""One of the standalone programs as the init of a container, spoken to over the engine's attach stream."""

from __future__ import annotations

import json
import socket
import struct
import time
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

from skillscan.sandbox import standalone
from skillscan.sandbox.backend import SandboxFailure
from skillscan.sandbox.channel import Channel
from skillscan.sandbox.docker.engine import explain
from skillscan.sandbox.standalone.programs import SYSTEM_PATH
from skillscan.sandbox.standalone.wire import MB, Ready

if TYPE_CHECKING:
    from docker import APIClient

LABEL = "skillscan"
_WRITE_SECONDS = 120
_ABANDONED_SECONDS = 600
_FRAME = struct.Struct("!BxxxI")  # stream, length
_STDERR = 2
# The first line of input is our code, so it always matches this version of the scanner.
_BOOT = """import json, os, sys
for name, text in json.loads(sys.stdin.buffer.readline()).items():
    os.makedirs(os.path.dirname("/run/" + name), exist_ok=True)
    with open("/run/" + name, "w") as file:
        file.write(text)
sys.path += ["/run", "/opt/recorder"]
from standalone import contained
getattr(contained, sys.argv[1])()
"""


@dataclass(frozen=True, slots=True)
class Volume:
    name: str
    target: str
    is_writable: bool = False


@dataclass(frozen=True, slots=True)
class Allowance:
    """All that a container gets."""

    capabilities: tuple[str, ...]
    memory: int
    threads: int
    network: str = "none"
    security_options: tuple[str, ...] = ()
    volumes: tuple[Volume, ...] = ()


class Container(Channel):
    """The engine closes its input when our connection ends, and removes it when it exits."""

    def __init__(self, engine: APIClient, image: str, program: str, allowance: Allowance) -> None:
        super().__init__(program)
        self._engine = engine
        self._received, self._stderr = bytearray(), b""
        self._stream: socket.socket | None = None
        self.id = ""
        try:
            self.id = _create(engine, image, program, allowance)
            self._attached = engine.attach_socket(self.id, {"stdin": 1, "stdout": 1, "stderr": 1, "stream": 1})
            self._stream = getattr(self._attached, "_sock", self._attached)  # the SDK wraps a plain one for reading
            engine.start(self.id)
            self._write(_code())
        except BaseException as error:
            self.close()
            if isinstance(error, OSError):
                raise SandboxFailure(f"the {program}'s container did not start: {explain(error)}") from error
            raise

    def is_alive(self) -> bool:
        with suppress(OSError):
            return bool(self._stream and self._engine.inspect_container(self.id)["State"]["Running"])
        return False

    def close(self, patience: float = 0) -> None:
        """Needs no patience: the engine kills all that is in the container."""
        stream, self._stream = self._stream, None
        container, self.id = self.id, ""
        if stream:
            with suppress(OSError):
                stream.shutdown(socket.SHUT_RDWR)
            stream.close()
        if container:
            with suppress(OSError):  # it has ended, and the engine is removing it
                self._engine.remove_container(container, v=True, force=True)

    def send_bytes(self, data: bytes) -> None:
        try:
            self._write(data)
        except OSError:
            self.receive(Ready, _WRITE_SECONDS)  # its last words say more
            raise

    def _write(self, data: bytes) -> None:
        if self._stream:
            self._stream.settimeout(_WRITE_SECONDS)
            self._stream.sendall(data)

    def _read(self, deadline: float) -> bytes:
        while header := self._take(_FRAME.size, deadline):
            stream, length = _FRAME.unpack(header)
            payload = self._take(length, deadline)
            if stream == _STDERR:
                self._stderr = (self._stderr + payload)[-MB:]
            elif payload:
                return payload
        return b""

    def _take(self, size: int, deadline: float) -> bytes:
        """Nothing, if the stream ends first."""
        while len(self._received) < size:
            if not self._stream:
                return b""
            self._stream.settimeout(max(deadline - time.monotonic(), 0.001))
            try:
                chunk = self._stream.recv(MB)
            except TimeoutError:
                raise
            except OSError:
                chunk = b""
            if not chunk:
                return b""
            self._received += chunk
        taken = bytes(self._received[:size])
        del self._received[:size]
        return taken

    def _errors(self) -> bytes:
        return self._stderr


def remove_abandoned(engine: APIClient) -> None:
    """A scanner that was killed between making a container and starting it leaves one that never exits."""
    with suppress(OSError):
        for each in engine.containers(all=True, filters={"label": LABEL, "status": "created"}):
            if time.time() - each["Created"] > _ABANDONED_SECONDS:
                engine.remove_container(each["Id"], v=True)


def _create(engine: APIClient, image: str, program: str, allowance: Allowance) -> str:
    from docker.types import LogConfig, Mount

    host_config = engine.create_host_config(
        auto_remove=True,
        init=False,
        read_only=True,
        tmpfs={"/run": "size=16m", "/tmp": "size=1m"},
        mounts=[
            Mount(each.target, each.name, read_only=not each.is_writable, no_copy=True, labels={LABEL: "folder"})
            for each in allowance.volumes
        ],
        network_mode=allowance.network,
        ipc_mode="none",
        cap_drop=["ALL"],
        cap_add=list(allowance.capabilities),
        security_opt=["no-new-privileges", *allowance.security_options],
        mem_limit=allowance.memory,
        memswap_limit=allowance.memory,
        pids_limit=allowance.threads,
        log_config=LogConfig(type="none"),  # or the engine would keep the evidence, without a bound
    )
    created = engine.create_container(
        image,
        entrypoint=["/usr/bin/python3", "-I", "-S", "-X", "utf8", "-c", _BOOT, program],
        user="0:0",
        working_dir="/run",
        environment={"PATH": SYSTEM_PATH},
        stdin_open=True,
        labels={LABEL: program},
        host_config=host_config,
        use_config_proxy=False,  # its addresses may hold passwords
    )
    return str(created["Id"])


@cache
def _code() -> bytes:
    folder = Path(standalone.__file__).parent
    paths = [each for each in folder.rglob("*") if each.is_file() and "__pycache__" not in each.parts]
    files = {each.relative_to(folder.parent).as_posix(): each.read_text("utf-8") for each in paths if each.suffix}
    return json.dumps(files).encode() + b"\n"
