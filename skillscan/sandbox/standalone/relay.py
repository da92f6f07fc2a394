"""The gateway's port during one step. The harness's bytes go to the scanner, and anyone else to the recorder."""

import itertools
import select
import socket
import sys
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field

from . import wire
from .callers import Caller, Callers, far_end

_MOST_CONNECTIONS = 64
_BACKLOG = 1024
_SMALLEST_CHARGE = 4096  # the step's clock stands still for each message, so their number needs a bound too
_numbers = itertools.count(1)


@dataclass
class _Connection:
    number: int
    inode: int  # of its far end
    unsent: bytearray = field(default_factory=bytearray)


class Relay:
    """Takes turns with the scanner: each message gets one reply, and nothing is sent until that has come."""

    def __init__(
        self, recorder: socket.socket, allowance: int, trace: bytearray, read_trace: Callable[[], None]
    ) -> None:
        self._recorder, self._allowance, self._read_trace = recorder, allowance, read_trace
        self._callers = Callers(trace)
        self._connections: dict[socket.socket, _Connection] = {}
        self._asking: _Connection | None = None
        self._asked_at = self._waited = 0.0
        self.step_was_killed = False
        self._listener = socket.create_server((wire.GATEWAY_ADDRESS, wire.GATEWAY_PORT), backlog=_BACKLOG)
        self._listener.setblocking(False)

    @property
    def is_waiting(self) -> bool:
        return self._asking is not None

    @property
    def seconds_waited(self) -> float:
        return self._waited + (time.monotonic() - self._asked_at if self.is_waiting else 0)

    @property
    def is_spent(self) -> bool:
        return self._allowance < 0

    def serve(self, timeout: float, until_readable: int) -> None:
        self._callers.follow()  # at once, while the callers live
        writers = [each for each, connection in self._connections.items() if connection.unsent]
        readers = [] if self.is_waiting or self.is_spent else [*self._connections.keys() - writers]
        watched: list[int | socket.socket] = [until_readable, self._listener, *readers]
        readable, writable, _ = select.select(watched, writers, [], timeout)
        for each in writable:
            self._write(each)
        if self._listener in readable:
            self._accept()
        if speaking := [each for each in readers if each in readable]:
            self._read(speaking[0])

    def take_reply(self) -> None:
        if not (line := sys.stdin.buffer.readline()):
            raise SystemExit  # the scanner is gone
        reply = wire.decode(line)
        assert isinstance(reply, wire.Relayed) and self._asking
        self._allowance -= len(reply.data)
        self._asking.unsent += reply.data
        self._waited, self._asking = self.seconds_waited, None

    def close(self) -> None:
        """Once the step has ended. What strangers sent may still be waiting at the port."""
        with self._listener:
            while self._accept():
                pass
        if self.is_waiting:
            self.take_reply()
        for each in list(self._connections):
            self._end(each)
            self.take_reply()

    def _accept(self) -> bool:
        try:
            client, origin = self._listener.accept()
        except BlockingIOError:
            return False
        self._read_trace()
        self._callers.follow()
        inode = far_end(*origin)
        caller = self._callers.of(inode)
        if caller is Caller.HARNESS and len(self._connections) < _MOST_CONNECTIONS:
            client.setblocking(False)
            self._connections[client] = _Connection(next(_numbers), inode)
            return True
        if caller is Caller.STRANGER:
            self._divert(client)
        client.close()
        return True

    def _read(self, client: socket.socket) -> None:
        """Asks again whose it is, since a socket can change hands."""
        connection, data = self._connections[client], b""
        caller = self._callers.of(connection.inode)
        if caller is Caller.HARNESS:
            with suppress(OSError):
                data = client.recv(wire.MB)
        elif caller is Caller.STRANGER:
            self._divert(client)
        if data:
            self._ask(connection, data)
        else:
            self._end(client)

    def _write(self, client: socket.socket) -> None:
        unsent = self._connections[client].unsent
        try:
            del unsent[: client.send(unsent)]
        except BlockingIOError:
            pass
        except OSError:
            unsent.clear()

    def _divert(self, client: socket.socket) -> None:
        if self.step_was_killed and _is_silent(client):
            return  # a harness that is killed while it connects leaves one that cannot be told for its own
        with suppress(OSError):  # a recorder that has died is noticed when its traffic is asked for
            socket.send_fds(self._recorder, [b"stranger"], [client.fileno()])

    def _end(self, client: socket.socket) -> None:
        client.close()
        self._ask(self._connections.pop(client), b"")

    def _ask(self, connection: _Connection, data: bytes) -> None:
        self._allowance -= max(len(data), _SMALLEST_CHARGE)
        self._asking, self._asked_at = connection, time.monotonic()
        wire.send(sys.stdout.buffer, wire.Relayed(connection.number, data))


def _is_silent(client: socket.socket) -> bool:
    try:
        return not client.recv(1, socket.MSG_PEEK | socket.MSG_DONTWAIT)
    except OSError:
        return True
