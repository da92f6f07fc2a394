"""The standalone programs as the inits of their containers. They need no user namespace there."""

import os
import socket
import sys

from . import cgroup, kernel, network, wire
from .chroot import ChrootJail
from .jail import USER
from .supervisor import hand_over, open_disk, serve

_HANDOVER = "\0handover"  # in the recorder's network namespace, which no step is in


def recorder() -> None:
    from .recorder import main

    handover = socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM)
    handover.bind(_HANDOVER)
    main(handover, in_container=True)


def store() -> None:
    from .store import main

    main()


def supervisor() -> None:
    try:
        cgroup.require_limits()
        handover = socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM)
        kernel.unshare(kernel.NEW_NETWORK)
        sockets = network.make_sinkhole()
        os.umask(0o022)
        kernel.create_files_as(USER)
        disk, session = open_disk()
        handover.connect(_HANDOVER)  # the scanner has spoken, so the recorder is ready
        serve(disk, session.limits, ChrootJail(session.mounts), hand_over(sockets, handover))
    except OSError as error:
        wire.send(sys.stdout.buffer, wire.Refused(str(error)))
