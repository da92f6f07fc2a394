"""Fills a Docker volume with a folder, once. Containers that come together take turns, and all but one find it done."""

import fcntl
import os
import shutil
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

from . import wire

VOLUMES = "/mnt"  # in a container, the volume for a mount's path lies at that path below here
CONTENT = "content"  # in a volume. It gets this name when it is whole.


def main() -> None:
    try:
        fcntl.flock(os.open(VOLUMES, os.O_RDONLY), fcntl.LOCK_EX)
        if not (whole := Path(VOLUMES, CONTENT)).exists():
            _unpack(part := Path(VOLUMES, "part"))
            os.sync()
            part.rename(whole)
        wire.send(sys.stdout.buffer, wire.Ready())
    except OSError as error:
        wire.send(sys.stdout.buffer, wire.Refused(str(error)))


def _unpack(folder: Path) -> None:
    shutil.rmtree(folder, ignore_errors=True)  # of an upload that broke off
    folder.mkdir()
    command = ["tar", "--extract", "--ignore-zeros", "--no-same-owner", "--same-permissions", "--file=-"]
    with subprocess.Popen(command, cwd=folder, stdin=subprocess.PIPE) as tar:
        assert tar.stdin
        wire.send(sys.stdout.buffer, wire.Upload())
        # tar alone would take an archive that was cut between two files for a whole one.
        while (size := sys.stdin.buffer.readline()) != b"0\n":
            if not size:
                raise OSError("the upload broke off")
            with suppress(BrokenPipeError):  # read on, since the scanner listens only once it has sent it all
                tar.stdin.write(sys.stdin.buffer.read(int(size)))
    if tar.returncode:
        raise OSError("the folder could not be unpacked; the engine's disk may be full")
