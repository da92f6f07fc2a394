"""Brings folders of the host's into the supervisor's mount namespace, though its user may have no way to them."""

import os
import socket
from pathlib import Path

from . import kernel
from .disk import ROOT


def detach(folder: str) -> int:
    """A mount of that folder alone, which lies nowhere yet. Call it before giving up root.

    Only a process with its own mount namespace can make one, and only its working folder follows it in there.
    """
    ours, theirs = socket.socketpair()
    if (child := os.fork()) == 0:
        try:
            os.chdir(folder)
            kernel.leave_root()
            if not os.access(".", os.R_OK | os.X_OK):
                raise OSError(0, "it must be readable by all users")
            kernel.unshare(kernel.NEW_USERS | kernel.NEW_MOUNTS)
            socket.send_fds(theirs, [b"tree"], [kernel.clone_tree(".")])
        except OSError as error:
            theirs.send(str(error.strerror).encode())
        finally:
            os._exit(0)
    theirs.close()
    with ours:
        said, trees, _, _ = socket.recv_fds(ours, 1024, 1)
    os.waitpid(child, 0)
    if not trees:
        raise OSError(f"{folder} cannot be mounted: {said.decode()}")
    os.set_inheritable(trees[0], False)
    return trees[0]


def attach(tree: int, target: str) -> None:
    """The jail makes all that is under /opt read-only."""
    Path(ROOT + target).mkdir(parents=True, exist_ok=True)
    kernel.attach_tree(tree, ROOT + target)
    os.close(tree)
