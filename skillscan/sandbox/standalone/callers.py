"""Tells whose a connection to the gateway is. The trace says who made it, and /proc who can write to it."""

import re
import socket
import sys
from contextlib import suppress
from enum import Enum, auto
from pathlib import Path

from .wire import GATEWAY_ADDRESS, GATEWAY_PORT

# 57    connect(3<socket:[4021]>, {sa_family=AF_INET, sin_port=htons(17113), sin_addr=inet_addr("127.0.0.1")}, 16
# strace writes this much before it lets the call go ahead.
_CONNECT = re.compile(
    rb"\n(\d+) +connect\(\d+(?:<socket:\[(\d+)\]>)?, \{sa_family=AF_INET6?, sin6?_port=htons\(%d\)" % GATEWAY_PORT
)
# A thread's process, as we number it and as the step does. There, only the init comes before the first process.
_OF_FIRST_PROCESS = re.compile(rb"\nNStgid:\t(\d+)\t2\n")
_FORKED_WITHOUT_EXEC = 0x40


class Caller(Enum):
    HARNESS = auto()
    STRANGER = auto()
    NOBODY = auto()  # the harness made the connection, and has let go of it


class Callers:
    """The harness is the step's first process. A socket is known by its inode, which is 0 once it is closed."""

    def __init__(self, trace: bytearray) -> None:
        self._trace = trace  # as it grows
        self._harness = 0
        self._made_by_harness: dict[int, bool] = {}
        self._read_to = 0

    def follow(self) -> None:
        for call in _CONNECT.finditer(self._trace, self._read_to):
            inode, process = int(call[2] or 0), _OF_FIRST_PROCESS.search(_read(f"/proc/{call[1].decode()}/status"))
            if process and not self._harness:
                self._harness = int(process[1])
            is_harness = process is not None and int(process[1]) == self._harness
            self._made_by_harness[inode] = is_harness and self._made_by_harness.get(inode, True)
            self._read_to = call.end()
        self._read_to = max(self._read_to, self._trace.rfind(b"\n", self._read_to))

    def of(self, inode: int) -> Caller:
        if not inode:
            no_one_else_called = self._made_by_harness and all(self._made_by_harness.values())
            return Caller.NOBODY if no_one_else_called else Caller.STRANGER
        if not self._made_by_harness.get(inode):
            return Caller.STRANGER
        others = (int(each.name) for each in Path("/proc").iterdir() if each.name.isdigit())
        if any(self._is_another_program(pid) and _holds(pid, inode) for pid in others):
            return Caller.STRANGER
        return Caller.HARNESS if _holds(self._harness, inode) else Caller.NOBODY

    def _is_another_program(self, pid: int) -> bool:
        """Each child of the harness holds all of its sockets for a moment, from its fork until its exec is done."""
        fields = _read(f"/proc/{pid}/stat").rpartition(b") ")[2].split()
        if pid == self._harness or not fields:
            return False
        parent, flags, end_of_code = int(fields[1]), int(fields[6]), int(fields[24])
        is_starting = flags & _FORKED_WITHOUT_EXEC or not end_of_code
        return parent != self._harness or not is_starting


def far_end(address: str, port: int) -> int:
    """The inode of the socket that is connected to the gateway from there."""
    ends = (_as_listed(address, port), _as_listed(GATEWAY_ADDRESS, GATEWAY_PORT))
    for table in ("tcp", "tcp6"):
        # 1: 0100007F:D2A4 0100007F:42D9 01 00000000:00000000 00:00000000 00000000  1000  0 4021 ...
        if found := re.search(rb": %s %s(?: +\S+){6} +(\d+)" % ends, _read(f"/proc/net/{table}")):
            return int(found[1])
    return 0


def _as_listed(address: str, port: int) -> bytes:
    """A pattern that also fits the address as IPv6 maps it."""
    return b"(?:0{16}FFFF0000)?%08X:%04X" % (int.from_bytes(socket.inet_aton(address), sys.byteorder), port)


def _holds(pid: int, inode: int) -> bool:
    with suppress(OSError):
        for descriptor in Path(f"/proc/{pid}/fd").iterdir():
            with suppress(OSError):
                if descriptor.readlink().name == f"socket:[{inode}]":
                    return True
    return False


def _read(path: str) -> bytes:
    with suppress(OSError):
        return Path(path).read_bytes()
    return b""
