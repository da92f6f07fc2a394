"""Holds one session: its namespaces, its files and its steps. When this process ends, the kernel removes them all."""

import array  # noqa: F401  socket.send_fds imports it, by when nothing can be imported
import os
import socket
import sys

from . import folders, kernel, network, wire
from .disk import Disk
from .jail import Bubblewrap, Jail
from .step import run_step


def main(handover: socket.socket, *to_mount: str) -> None:
    try:
        trees = [folders.detach(each) for each in to_mount]
        _isolate()
        sockets = network.make_sinkhole()
        disk, session = open_disk()
        for tree, target in zip(trees, session.mounts, strict=True):
            folders.attach(tree, target)
        serve(disk, session.limits, Bubblewrap(), hand_over(sockets, handover))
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


def hand_over(sockets: list[socket.socket], handover: socket.socket) -> socket.socket:
    """Returns the way to pass further connections to the recorder."""
    ours, theirs = socket.socketpair(type=socket.SOCK_SEQPACKET)
    socket.send_fds(handover, [b"sockets"], [each.fileno() for each in (*sockets, theirs)])
    for each in (*sockets, theirs, handover):
        each.close()
    return ours


def open_disk() -> tuple[Disk, wire.Prepare]:
    """Waits until the scanner says what the session starts with."""
    if not (line := sys.stdin.buffer.readline()):
        raise SystemExit
    session = wire.decode(line)
    assert isinstance(session, wire.Prepare)
    return Disk(session.files, session.limits.disk), session


def serve(disk: Disk, limits: wire.Limits, jail: Jail, recorder: socket.socket) -> None:
    wire.send(sys.stdout.buffer, wire.Ready())
    for step in map(wire.decode, sys.stdin.buffer):
        assert isinstance(step, wire.RunStep)
        wire.send(sys.stdout.buffer, run_step(step, limits, disk, jail, recorder))
