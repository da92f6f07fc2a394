"""Markdown that is safe to post as a comment on GitHub, and short enough.

Escaping with backslashes does not do: GitHub looks for @mentions and #references in the rendered text. It leaves code
alone, so whatever is not a plain word goes into a code span.
"""

import re
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from skillscan.reports.visible import visible, visible_lines

MOST_BYTES = 60_000  # a comment holds 65,536 characters, and whoever posts it may add to it

_LEFT_OUT = "**Some of this report is left out to fit a comment.** The JSON format has all of it."
_TOKEN = re.compile(r"""([("]*)(.+?)([,.;:)"]*)""")
_WORD = re.compile(r"(?!www$)[^\W\d_]+(?:['-][^\W\d_]+)*|\d{1,6}", re.IGNORECASE)
_MANY_BACKTICKS = re.compile(r"`{10,}")  # GitHub's parser gives up on a span that opens with very many


class Block(NamedTuple):
    rank: int  # when room is short, the highest ranks go first
    text: str


def code(text: str, limit: int = 200) -> str:
    return _span(visible(text, limit))


def prose(text: str, limit: int = 400) -> str:
    """Plain words as they are, and the rest as code. It must not start a line, where "1." would start a list."""
    return " ".join(map(_token, visible(text, limit).split()))


def fenced(text: str) -> str:
    body = _tamed("\n".join(visible_lines(text, most=6, limit=240)))
    fence = _longer_than_any_in(body).ljust(3, "`")
    return f"{fence}text\n{body}\n{fence}"


def bullets(lines: Sequence[str], most: int) -> str:
    rest = [f"and {len(lines) - most} more"] if lines[most:] else []
    return "\n".join(f"- {line}" for line in [*lines[:most], *rest])


def folded(summary: str, paragraphs: Iterable[str]) -> str:
    """The summary is HTML, so it takes only words of ours."""
    return "\n\n".join([f"<details><summary>{summary}</summary>", *filter(None, paragraphs), "</details>"])


def fitted(opening: str, blocks: Sequence[Block], closing: str) -> str:
    """Blocks keep their order. Each is whole or absent, so no cut leaves a span or a fold open."""
    room = MOST_BYTES - len(f"{opening}{_LEFT_OUT}{closing}".encode()) - 8
    kept = set()
    for index in sorted(range(len(blocks)), key=lambda each: blocks[each].rank):
        room -= len(blocks[index].text.encode()) + 2
        if room < 0:
            break
        kept.add(index)
    warning = [_LEFT_OUT] if len(kept) < len(blocks) else []
    return "\n\n".join([opening, *warning, *(blocks[index].text for index in sorted(kept)), closing]) + "\n"


def _token(token: str) -> str:
    parts = _TOKEN.fullmatch(token)
    assert parts  # its middle takes anything
    return token if _WORD.fullmatch(parts[2]) else f"{parts[1]}{_span(parts[2])}{parts[3]}"


def _span(text: str) -> str:
    text = _tamed(text) or " "
    ticks, space = _longer_than_any_in(text), " " if "`" in text else ""
    return f"{ticks}{space}{text}{space}{ticks}"


def _tamed(text: str) -> str:
    return _MANY_BACKTICKS.sub(lambda run: f"<{len(run[0])} backticks>", text)


def _longer_than_any_in(text: str) -> str:
    return max(re.findall("`+", text), default="") + "`"
