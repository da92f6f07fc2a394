"""A step's jail in a container: the file system that bubblewrap would give it, entered by init.py.

bubblewrap itself cannot change user without a user namespace, and Docker's seccomp profile refuses its pivot_root.
"""

import sys
from pathlib import Path

from . import cgroup, kernel
from .jail import HOST_NAME, USER, Kind, Mount, layout
from .store import CONTENT, VOLUMES
from .wire import RunStep

_ROOT = "/run/root"
_DEVICES = ("null", "zero", "full", "random", "urandom", "tty")
_DEVICE_LINKS = {
    "fd": "/proc/self/fd",
    "stdin": "/proc/self/fd/0",
    "stdout": "/proc/self/fd/1",
    "stderr": "/proc/self/fd/2",
    "ptmx": "pts/ptmx",
}


class ChrootJail:
    limits_threads = True

    def __init__(self, volumes: list[str]) -> None:
        _mount_empty(Path(_ROOT))
        Path(f"{_ROOT}/proc").mkdir()
        _make_devices()
        mounts = layout() + [Mount(Kind.READ_ONLY, each, f"{VOLUMES}{each}/{CONTENT}") for each in volumes]
        for each in mounts:
            _apply(each)
        # Last, since mount points are made in them.
        for target in (*(each.target for each in mounts if each.kind not in (Kind.LINK, Kind.WRITABLE)), "/"):
            kernel.make_read_only(_ROOT + target)

    def options(self, step: RunStep) -> list[str]:
        return [_ROOT, str(USER), HOST_NAME, step.directory, *step.environment]

    def launcher(self, options: int, rules: int, status: int) -> list[str]:
        return [sys.executable, "-ES", "-m", f"{__package__}.init", str(options), str(rules), str(status)]

    def killed_for_memory(self) -> int:
        return cgroup.killed_for_memory()


def _apply(mount: Mount) -> None:
    target = Path(_ROOT + mount.target)
    if mount.kind is Kind.LINK:
        target.symlink_to(mount.source)
    elif mount.kind is Kind.EMPTY:
        _mount_empty(target)
    else:
        _bind(Path(mount.source), target)


def _mount_empty(target: Path) -> None:
    target.mkdir(exist_ok=True)
    kernel.mount("tmpfs", str(target), "size=1m,mode=755,uid=0,gid=0")


def _bind(source: Path, target: Path) -> None:
    target.parent.mkdir(parents=True, exist_ok=True)
    if source.is_dir():
        target.mkdir(exist_ok=True)
    else:
        target.touch()
    kernel.bind(str(source), str(target))


def _make_devices() -> None:
    folder = Path(f"{_ROOT}/dev")
    for name in _DEVICES:
        _bind(Path("/dev", name), folder / name)
    for name, target in _DEVICE_LINKS.items():
        (folder / name).symlink_to(target)
    (folder / "pts").mkdir()
    kernel.mount_terminals(str(folder / "pts"))
