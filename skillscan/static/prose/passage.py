"""Prose as its readers take it: passages, the sentences in them, and what introduces them."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from skillscan.static.prose.lexicon import lexicon

MAX_SENTENCE = 1200  # bytes; a longer one is read in overlapping windows

# A line break ends a sentence unless the next line carries on in lower case.
_END = re.compile(
    rb"(?<!\be\.g)(?<!\bi\.e)(?<!\betc)(?<!\bvs)(?<!\d)[.!?][*_)]*[ \t]+|\n(?![ \t]*[a-z(`~]|[ \t]*https?:)|[.!?]\n|"
    + "。|！|？".encode()
)


@dataclass(slots=True)
class Passage:
    """A paragraph, a list item, a heading or a value in a config file."""

    text: str
    row: int
    heading: str = ""
    lead: str = ""  # the line that introduces the list or the block that it is in
    following: str = ""  # the block that it introduces


@dataclass(slots=True)
class Sentence:
    passage: Passage
    row: int
    raw: bytes
    lowered: bytes
    terms: set[str]

    @property
    def text(self) -> str:
        return self.raw.decode(errors="replace").strip()

    def words(self, span: tuple[int, int]) -> str:
        return self.raw[span[0] : span[1]].decode(errors="replace")

    def row_of(self, offset: int) -> int:
        return self.row + self.raw.count(b"\n", 0, offset)

    def find(self, template: str, start: int = 0) -> tuple[int, int] | None:
        return lexicon().find(template, self.lowered, start)


def sentences(passage: Passage) -> Iterator[Sentence]:
    whole = passage.text.encode(errors="replace")
    start, row = 0, passage.row
    for end in (*(found.end() for found in _END.finditer(whole)), len(whole)):
        for at in range(start, max(start + 1, end - MAX_SENTENCE // 2), MAX_SENTENCE // 2):
            raw = whole[at : min(end, at + MAX_SENTENCE)]
            lowered = normalised(raw)
            yield Sentence(passage, row + whole.count(b"\n", start, at), raw, lowered, lexicon().terms_in(lowered))
        row += whole.count(b"\n", start, end)
        start = end


def normalised(raw: bytes) -> bytes:
    """Of the same length, so that offsets hold."""
    return raw.lower().replace(b"\n", b" ")


def terms_of(text: str) -> set[str]:
    return lexicon().terms_in(normalised(text.encode(errors="replace"))) if text else set()
