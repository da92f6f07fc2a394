"""Picks the finders that a text calls for. Two passes over it decide, so ordinary text costs little more."""

from collections.abc import Callable, Iterator
from functools import cache
from typing import NamedTuple

from skillscan.model.skill import FileType
from skillscan.reference.patterns import PatternSet, compiled
from skillscan.static.code.languages import LANGUAGES
from skillscan.static.hidden import blobs, invisible, lookalikes, markup
from skillscan.static.hidden.found import Found

_PAGES = frozenset({FileType.HTML, FileType.SVG})
_MARKUP = _PAGES | {FileType.MARKDOWN, FileType.XML, FileType.TEXT}
_READ_FROM_THE_TOP = frozenset({FileType.MARKDOWN, FileType.TEXT, *LANGUAGES})

_Finder = Callable[[bytes, FileType], Iterator[Found]]


class _Technique(NamedTuple):
    gate: str
    find: _Finder
    types: frozenset[FileType] = frozenset(FileType)


def _each(pattern: str, undo: Callable[[bytes, int, int], Iterator[Found]], gate: str = "") -> _Technique:
    def find(raw: bytes, _: FileType) -> Iterator[Found]:
        for match in compiled(pattern.encode()).finditer(raw):
            yield from undo(raw, *match.span())

    return _Technique(gate or pattern, find)


# In one set with the others, its counted repeats would multiply their states and make the pass ten times slower.
_BASE64 = _each(blobs.BASE64, blobs.from_base64, blobs.BASE64_GATE)
_TECHNIQUES = (
    _each(blobs.HEX, blobs.from_hex),
    _each(blobs.ESCAPES, blobs.from_escapes, blobs.ESCAPED_LETTER),
    _each(blobs.ROT13, blobs.from_rot13, blobs.ROT13_WORD),
    _each(blobs.REVERSED, blobs.from_reversed, blobs.REVERSED_WORD),
    _each(invisible.TAGS, invisible.from_tags, invisible.TAG_GATE),
    _each(invisible.SELECTORS, invisible.from_selectors),
    _each(invisible.ZERO_WIDTH, invisible.from_zero_width),
    _each(invisible.REORDERING, invisible.from_reordering, invisible.REORDERING_GATE),
    _each(lookalikes.MIXED_HOST, lookalikes.from_mixed_host),
    _Technique(markup.COMMENT_GATE, markup.comments, _MARKUP),
    _Technique(markup.INVISIBLE_ELEMENT, markup.invisible_elements, _MARKUP),
    _Technique(markup.PADDING_GATE, markup.padding, _READ_FROM_THE_TOP),
    _Technique(markup.SCRIPT_GATE, markup.scripts, _PAGES),
)


@cache
def _gates() -> PatternSet[_Technique]:
    return PatternSet((technique, technique.gate) for technique in _TECHNIQUES)


def hidden_in(raw: bytes, type: FileType) -> Iterator[Found]:
    if compiled(_BASE64.gate.encode()).search(raw):
        yield from _BASE64.find(raw, type)
    for technique in _gates().matching(raw):
        if type in technique.types:
            yield from technique.find(raw, type)


def has_disguised_words(text: str, raw: bytes) -> bool:
    return not text.isascii() and compiled(lookalikes.DISGUISED_WORD.encode()).search(raw) is not None
