"""Finished trials, one line each, so that a run that was killed goes on where it stopped.

Workers append for themselves, so a slow trial holds back no other's record. A record is one write that starts with a
line break: whatever a kill tore stays on a line of its own, and needs no repair and no lock.
"""

import json
import os
import re
from contextlib import suppress
from pathlib import Path
from typing import Self

from pydantic import BaseModel

from skillscan.model.errors import UsageError
from skillscan.model.report import TokenUse
from skillscan.scenarios.measure.report import Trial

_VERSION = 1
_HEADER = b'{"kind": "scenarios-journal", "version": %d}'
_ANY_HEADER = re.compile(re.escape(_HEADER).replace(b"%d", rb"(\d{1,9})"))


class Entry(BaseModel):
    key: str  # a digest of all that the trials depend on
    trials: list[Trial]
    tokens: list[TokenUse] = []

    def line(self) -> bytes:
        """Not pydantic's JSON: half a surrogate pair from a model would fail it, and hide what got through."""
        return json.dumps(self.model_dump()).encode()

    @classmethod
    def read(cls, line: bytes) -> Self:
        return cls.model_validate(json.loads(line))


def open_journal(path: Path) -> dict[str, Entry]:
    """Starts one if there is none. Gives the latest whole entry for each key."""
    if path.exists() and not path.is_file():
        raise UsageError(f"the journal {path} is not a regular file")
    try:
        with path.open("a+b") as file:
            file.seek(0)
            content = file.read()
            if (header := _HEADER % _VERSION).startswith(content):  # new, or torn in its first line
                file.write(header[len(content) :])
                return {}
    except OSError as error:
        raise UsageError(f"cannot keep a journal in {path}: {error.strerror}") from error
    first, *lines = content.splitlines()
    if not (found := _ANY_HEADER.fullmatch(first)):
        raise UsageError(f"{path} is not a journal of `scenarios run`; name a new file")
    if (version := int(found[1])) > _VERSION:
        raise UsageError(f"{path} is a journal of version {version}, and this skillscan reads {_VERSION}; upgrade it")
    entries = {}
    for line in lines:
        with suppress(ValueError, RecursionError):  # torn, so its trial runs again
            entry = Entry.read(line)
            entries[entry.key] = entry
    return entries


def append(path: Path, entry: Entry) -> None:
    with path.open("ab", buffering=0) as file:
        file.write(b"\n" + entry.line())
        os.fsync(file.fileno())
