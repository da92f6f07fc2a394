"""A parsed config, with a way back from a value to its line."""

import json
import shlex
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass

from skillscan.model.facts import Action
from skillscan.model.report import EntryKind
from skillscan.model.skill import FileType
from skillscan.static.scan import Piece, Scan


@dataclass(frozen=True, slots=True)
class Document:
    scan: Scan
    piece: Piece

    def row_of(self, value: str) -> int:
        start = value.strip().partition("\n")[0][:60]
        for spelled in (start, json.dumps(start)[1:-1], start[:12]):
            if (offset := self.piece.text.find(spelled)) >= 0:
                return self.piece.text.count("\n", 0, offset)
        return 0

    def emit(self, action: Action, object: str, value: str, traits: Iterable[str] = ()) -> None:
        self.scan.emit(self.piece, self.row_of(value), action, object, value, quote=value, traits=traits)

    def run(self, kind: EntryKind, command: str, arguments: object = ()) -> None:
        line = " ".join([command, *(shlex.quote(str(each)) for each in as_list(arguments))])
        self.scan.enter(kind, self.piece.inner(line, FileType.SHELL, self.row_of(command)))


def as_mapping(value: object) -> Mapping[str, object]:
    return value if isinstance(value, Mapping) else {}


def as_list(value: object) -> list[object]:
    return list(value) if isinstance(value, list | tuple) else [] if value is None else [value]


def mappings_in(value: object) -> Iterator[Mapping[str, object]]:
    """Every mapping, at any depth."""
    return (each for each in _walk(value) if isinstance(each, Mapping))


def strings_in(value: object) -> Iterator[str]:
    return (each for each in _walk(value) if isinstance(each, str))


def _walk(value: object) -> Iterator[object]:
    waiting, seen = [value], set()
    while waiting:
        each = waiting.pop()
        if isinstance(each, Mapping | list):
            if id(each) in seen:  # a YAML alias
                continue
            seen.add(id(each))
            waiting += reversed(list(each.values()) if isinstance(each, Mapping) else each)
        yield each
