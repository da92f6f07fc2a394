"""Starts one of the standalone programs, and talks to it."""

import fcntl
import importlib.util
import os
import selectors
import signal
import socket
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path
from typing import TypeVar

from skillscan.sandbox.backend import SandboxFailure
from skillscan.sandbox.standalone import wire
from skillscan.sandbox.standalone.programs import SYSTEM_PATH

Reply = TypeVar("Reply")

_LONGEST_REPLY = 256 * wire.MB
_BOOT = """import importlib, socket, sys
program, handover, *folders = sys.argv[1:]
sys.path += folders
importlib.import_module("standalone." + program).main(socket.socket(fileno=int(handover)))
"""


class Child:
    """It gets none of our environment, and ends when its input closes, so also when we are killed."""

    def __init__(self, program: str, handover: socket.socket) -> None:
        self._name = program
        self._errors = tempfile.TemporaryFile()  # noqa: SIM115  closed with the child
        folders = [*_library_folders(), str(Path(__file__).parent)]
        loader_path = {name: os.environ[name] for name in ["LD_LIBRARY_PATH"] if name in os.environ}
        # If we were started with a standard stream closed, the socket may have its number, which the child's replaces.
        passed = fcntl.fcntl(handover, fcntl.F_DUPFD_CLOEXEC, 3)
        try:
            self._process = subprocess.Popen(
                [sys.executable, "-I", "-S", "-X", "utf8", "-c", _BOOT, program, str(passed), *folders],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=self._errors,
                pass_fds=[passed],
                env={"PATH": SYSTEM_PATH, **loader_path},
                cwd="/",
                start_new_session=True,
            )
        finally:
            os.close(passed)
        assert self._process.stdin and self._process.stdout
        self._input, self._output = self._process.stdin, self._process.stdout

    @property
    def pid(self) -> int:
        return self._process.pid

    def is_alive(self) -> bool:
        return self._process.poll() is None

    def ask(self, request: object, expected: type[Reply], timeout: float) -> Reply:
        with suppress(BrokenPipeError):  # its last words say more
            wire.send(self._input, request)
        return self.receive(expected, timeout)

    def receive(self, expected: type[Reply], timeout: float) -> Reply:
        try:
            reply = wire.decode(self._read_line(time.monotonic() + timeout))
        except (ValueError, KeyError, TypeError, RecursionError) as error:
            raise SandboxFailure(f"the {self._name} sent a malformed reply") from error
        if isinstance(reply, wire.Refused):
            raise SandboxFailure(f"the {self._name} failed: {reply.reason}")
        if not isinstance(reply, expected):
            raise SandboxFailure(f"the {self._name} sent an unexpected reply")
        return reply

    def _read_line(self, deadline: float) -> bytes:
        line = bytearray()
        with selectors.DefaultSelector() as selector:
            selector.register(self._output, selectors.EVENT_READ)
            while not line.endswith(b"\n"):
                if len(line) > _LONGEST_REPLY or not selector.select(deadline - time.monotonic()):
                    raise SandboxFailure(f"the {self._name} stopped answering")
                chunk = os.read(self._output.fileno(), wire.MB)
                if not chunk:
                    raise SandboxFailure(f"the {self._name} died{self._last_words()}")
                line += chunk
        return bytes(line)

    def _last_words(self) -> str:
        self._errors.seek(0)
        lines = self._errors.read(wire.MB).decode(errors="replace").strip().splitlines()
        return f": {lines[-1][:300]}" if lines else ""

    def close(self, patience: float = 0) -> None:
        """With patience, it ends by itself, and all that it started is gone by the time this returns."""
        with suppress(BrokenPipeError):
            self._input.close()
        self._output.close()
        self._errors.close()
        deadline = time.monotonic() + patience
        while self.is_alive() and time.monotonic() < deadline:
            time.sleep(0.002)
        if self.is_alive():
            os.killpg(self._process.pid, signal.SIGKILL)
            self._process.wait()


def _library_folders() -> list[str]:
    """Not all of sys.path, which may hold the current folder, and so a skill."""
    folders = [each for each in sys.path if Path(each).is_absolute() and each.endswith("-packages")]
    mitmproxy = importlib.util.find_spec("mitmproxy")
    if mitmproxy and mitmproxy.origin:
        folders.append(str(Path(mitmproxy.origin).parents[1]))
    return list(dict.fromkeys(folders))
