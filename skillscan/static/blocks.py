"""Splits Markdown into headings, paragraphs and fenced blocks.

An agent reads HTML, tables and link definitions like any other text, so they stay paragraphs, and so do lists, which
the prose reader splits when they hold anything. That leaves too little for a CommonMark parser to be worth its time,
which was a tenth of the static pass. The tests hold this to markdown-it-py's reading.
"""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

_OPENER = r"(?:\#{1,6}(?:[ \t]|$)|`{3,}+[^`\n]*+$|~~~)"
_BLOCK = re.compile(
    rf"""^(?P<margin>[ \t>]*+)(?:
        (?P<item>(?:[-*+]|\d{{1,9}}[.)])[ ])?(?P<fence>`{{3,}}+(?=[^`\n]*+$)|~{{3,}}+)(?P<language>.*)\n?
        | (?P<level>\#{{1,6}})(?:[ \t]+|$)(?P<title>.*)
        | (?P<paragraph>.+(?:\n(?![ \t>]*+(?:$|{_OPENER}|(?:[-*+]|\d{{1,9}}[.)])[ ]```)).+)*+)
    )""",
    re.MULTILINE | re.VERBOSE,
)
_QUOTE_MARKS = re.compile(r"^[ \t]*+(?:>[ ]?)++", re.MULTILINE)


class Block(NamedTuple):
    text: str
    row: int  # of its first line of text
    level: int = 0  # of a heading
    language: str | None = None  # of a fenced block; empty if it names none


def blocks(text: str) -> Iterator[Block]:
    at, row, counted = 0, 0, 0
    while found := _BLOCK.search(text, at):
        row, counted = row + text.count("\n", counted, found.start()), found.start()
        at = found.end()
        if paragraph := found["paragraph"]:
            yield Block((_QUOTE_MARKS.sub("", paragraph) if ">" in paragraph else paragraph).rstrip(), row)
        elif found["level"]:
            yield Block(found["title"].rstrip("# \t"), row, len(found["level"]))
        else:
            code, at = _fenced(text, found)
            yield Block(code, row + 1, language="".join(found["language"].lower().split()[:1]))


def _fenced(text: str, opening: re.Match[str]) -> tuple[str, int]:
    """The code, and where its block ends. One that is never closed ends with its quotation, or with the text."""
    start, margin = opening.end(), opening["margin"] + (opening["item"] or "")
    is_quoted = ">" in margin
    closing = _closing(opening["fence"], is_quoted).search(text, start - 1)
    end, after = (closing.start() + 1, closing.end()) if closing else (len(text), len(text))
    code = text[start:end]
    if is_quoted:
        code, margin = _QUOTE_MARKS.sub("", code), _QUOTE_MARKS.sub("", margin)
    if margin:
        code = re.sub(rf"(?m)^[ \t]{{1,{len(margin)}}}", "", code)
    return code, max(after, start)


@lru_cache(maxsize=32)
def _closing(fence: str, is_quoted: bool) -> re.Pattern[str]:
    closed = rf"{fence}{fence[0]}*+[ \t]*+$"
    return re.compile(rf"\n(?:[ \t>]*+{closed}|(?![ \t]*+>))" if is_quoted else rf"\n[ \t]*+{closed}", re.MULTILINE)
