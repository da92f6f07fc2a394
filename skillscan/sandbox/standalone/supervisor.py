"""Holds one session: its namespaces, its files and its steps. When this process ends, the kernel removes them all."""

import array  # noqa: F401  socket.send_fds imports it, by when nothing can be imported
import os
import socket
import sys

from . import kernel, network, wire
from .disk import Disk
from .jail import Bubblewrap, Jail
from .step import run_step


def main(handover: socket.socket) -> None:
    try:
        _isolate()
        hand_over(network.make_sinkhole(), handover)
        disk, limits = open_disk()
        serve(disk, limits, Bubblewrap())
    except OSError as error:
        wire.send(sys.stdout.buffer, wire.Refused(str(error)))


def _isolate() -> None:
    """Returns in a child that is the init of a new PID namespace, so that nothing it starts can outlive it."""
    kernel.leave_root()
    kernel.unshare_as_owner(kernel.NEW_NETWORK | kernel.NEW_MOUNTS | kernel.NEW_PIDS)
    if child := os.fork():
        os.waitpid(child, 0)
        os._exit(0)
    kernel.die_with_parent()
    kernel.mount("proc", "/proc")
    os.umask(0o022)


def hand_over(sockets: list[socket.socket], handover: socket.socket) -> None:
    socket.send_fds(handover, [b"sockets"], [each.fileno() for each in sockets])
    for each in (*sockets, handover):
        each.close()


def open_disk() -> tuple[Disk, wire.Limits]:
    """Waits until the scanner says what the session starts with."""
    if not (line := sys.stdin.buffer.readline()):
        raise SystemExit
    session = wire.decode(line)
    assert isinstance(session, wire.Prepare)
    return Disk(session.files, session.limits.disk), session.limits


def serve(disk: Disk, limits: wire.Limits, jail: Jail) -> None:
    wire.send(sys.stdout.buffer, wire.Ready())
    for step in map(wire.decode, sys.stdin.buffer):
        assert isinstance(step, wire.RunStep)
        wire.send(sys.stdout.buffer, run_step(step, limits, disk, jail))
