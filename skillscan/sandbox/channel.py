"""Talks to one of the standalone programs, wherever it runs."""

import time
from abc import ABC, abstractmethod
from collections.abc import Callable
from contextlib import suppress
from typing import TypeVar

from skillscan.sandbox.backend import SandboxFailure
from skillscan.sandbox.standalone import wire

Reply = TypeVar("Reply")


class Channel(ABC):
    """The program gets none of our environment, and ends when its input closes, so also when we are killed."""

    def __init__(self, program: str) -> None:
        self._program = program
        self.longest_reply = 256 * wire.MB

    @abstractmethod
    def is_alive(self) -> bool: ...

    @abstractmethod
    def close(self, patience: float = 0) -> None:
        """With patience, it ends by itself, and all that it started is gone by the time this returns."""

    @abstractmethod
    def _write(self, data: bytes) -> None: ...

    @abstractmethod
    def _read(self, deadline: float) -> bytes:
        """Some of its output, or nothing once it has ended. Raises TimeoutError at the deadline."""

    @abstractmethod
    def _errors(self) -> bytes: ...

    def ask(self, request: object, expected: type[Reply], timeout: float) -> Reply:
        self._send(request)
        return self.receive(expected, timeout)

    def ask_and_relay(
        self, request: object, expected: type[Reply], timeout: float, gateway: Callable[[int, bytes], bytes]
    ) -> Reply:
        """The time that the gateway takes does not count."""
        while True:
            started = time.monotonic()
            self._send(request)
            heard = self._hear(timeout)
            timeout -= time.monotonic() - started
            if not isinstance(heard, wire.Relayed):
                return self._as(expected, heard)
            request = wire.Relayed(heard.connection, gateway(heard.connection, heard.data))

    def receive(self, expected: type[Reply], timeout: float) -> Reply:
        return self._as(expected, self._hear(timeout))

    def _send(self, message: object) -> None:
        with suppress(OSError):  # its last words say more
            self._write(wire.encode(message))

    def _hear(self, timeout: float) -> object:
        try:
            return wire.decode(self._read_line(time.monotonic() + timeout))
        except (ValueError, KeyError, TypeError, RecursionError) as error:
            raise SandboxFailure(f"the {self._program} sent a malformed reply") from error
        except TimeoutError as error:
            raise SandboxFailure(f"the {self._program} stopped answering") from error

    def _as(self, expected: type[Reply], reply: object) -> Reply:
        if isinstance(reply, wire.Refused):
            raise SandboxFailure(f"the {self._program} failed: {reply.reason}")
        if not isinstance(reply, expected):
            raise SandboxFailure(f"the {self._program} sent an unexpected reply")
        return reply

    def _read_line(self, deadline: float) -> bytes:
        line = bytearray()
        while not line.endswith(b"\n"):
            if len(line) > self.longest_reply:
                raise ValueError("too long")
            if not (chunk := self._read(deadline)):
                raise SandboxFailure(f"the {self._program} died{self._last_words()}")
            line += chunk
        return bytes(line)

    def _last_words(self) -> str:
        lines = self._errors().decode(errors="replace").strip().splitlines()
        return f": {lines[-1][:300]}" if lines else ""
