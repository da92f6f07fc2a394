"""Splits long texts into parts that a model can read at once. Nothing is left out."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import NamedTuple, TypeVar

from skillscan.agents.client.wire import TooLong

T = TypeVar("T")

OVERLAP = 400  # characters that two passages share, so that a sentence at their seam is whole in one
_SMALLEST_PART = 2000
_TITLE = 60


class Passage(NamedTuple):
    file: str
    line: int  # of its start
    text: str

    @property
    def size(self) -> int:
        return len(self.text) + len(self.file) + _TITLE


Part = Sequence[Passage]


def split(passages: Iterable[Passage], size: int) -> list[Part]:
    parts: list[list[Passage]] = []
    room = 0
    for piece in (piece for passage in passages for piece in _pieces(passage, size)):
        if piece.size > room:
            parts.append([])
            room = size
        parts[-1].append(piece)
        room -= piece.size
    return list(parts)


def _pieces(passage: Passage, size: int) -> Iterator[Passage]:
    text, start, line = passage.text, 0, passage.line
    while len(text) - start > size:
        end = text.rfind("\n", start + size * 3 // 4, start + size) + 1 or start + size
        yield Passage(passage.file, line, text[start:end])
        following = text.rfind("\n", end - OVERLAP - size // 10, end - OVERLAP) + 1 or end - OVERLAP
        start, line = following, line + text.count("\n", start, following)
    yield Passage(passage.file, line, text[start:])


def read_whole(part: Part, read: Callable[[Part], T]) -> Iterator[T]:
    """A part that is too long for the model is split again."""
    try:
        answer = read(part)
    except TooLong:
        size = sum(each.size for each in part)
        smaller = split(part, size // 2 + 2 * OVERLAP) if size > _SMALLEST_PART else []
        if len(smaller) < 2:
            raise
        for each in smaller:
            yield from read_whole(each, read)
    else:
        yield answer
