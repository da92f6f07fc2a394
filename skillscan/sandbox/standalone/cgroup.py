"""The hard limits of the container that we run in. Each has a file in cgroup v2, and another in v1."""

from contextlib import suppress
from pathlib import Path

_FOLDER = Path("/sys/fs/cgroup")
_LIMITS = {"memory": ("memory.max", "memory/memory.limit_in_bytes"), "processes": ("pids.max", "pids/pids.max")}
_AS_GOOD_AS_NONE = 1 << 60


def require_limits() -> None:
    """An engine that cannot set a limit starts the container without it."""
    for resource, names in _LIMITS.items():
        value = _read(*names).strip()
        if not value.isdigit() or int(value) > _AS_GOOD_AS_NONE:
            raise OSError(f"the engine does not limit a container's {resource}")


def killed_for_memory() -> int:
    """How many processes so far."""
    counts = dict(line.split() for line in _read("memory.events", "memory/memory.oom_control").splitlines())
    return int(counts.get("oom_kill", 0))


def _read(*names: str) -> str:
    for name in names:
        with suppress(OSError):
            return (_FOLDER / name).read_text()
    return ""
