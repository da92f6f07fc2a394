"""For processes that we start: a port to give one, and its family as Linux tells of it."""

import os
import socket
from contextlib import suppress
from pathlib import Path


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


def children(process_id: int) -> list[int]:
    found: list[int] = []
    with suppress(OSError):
        for thread in Path(f"/proc/{process_id}/task").iterdir():
            with suppress(OSError):
                found += map(int, (thread / "children").read_text().split())
    return found


def descendants(process_id: int) -> list[int]:
    return [each for child in children(process_id) for each in (child, *descendants(child))]


def megabytes(process_id: int) -> float:
    """Resident, with shared pages counted in full; 0 once it has ended."""
    try:
        return int(Path(f"/proc/{process_id}/statm").read_text().split()[1]) * os.sysconf("SC_PAGE_SIZE") / 1e6
    except OSError:
        return 0


def is_running(process_id: int) -> bool:
    return megabytes(process_id) > 0
