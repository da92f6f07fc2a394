"""Reads a file that the caller names, and that a stranger may have written."""

from pathlib import Path

from skillscan.model.errors import UsageError
from skillscan.sources.limits import MIB, in_mib


def read_bounded(path: Path, most_mib: int) -> bytes:
    """A pipe will do. Raises UsageError."""
    most = most_mib * MIB
    try:
        with path.open("rb") as file:
            content = file.read(most + 1)
    except OSError as error:
        raise UsageError(f"cannot read {path}: {error.strerror}") from error
    if len(content) > most:
        raise UsageError(f"cannot read {path}: it is over {in_mib(most)}")
    return content
