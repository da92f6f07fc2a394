"""Finds what a judge quotes. Spacing, markup, case and unseen characters may differ; the words may not."""

import re
import unicodedata
from bisect import bisect_right
from collections.abc import Mapping
from functools import cache
from itertools import accumulate
from typing import NamedTuple

from skillscan.judge.parts import Part

# A model does not copy what it cannot see, so an invisible character must not be enough to void its quote.
_UNSEEN = r"\x00-\x1f\xad\u034f\u061c\u180e\u200b-\u200f\u202a-\u202e"
_UNSEEN += r"\u2060-\u206f\ufe00-\ufe0f\ufeff\U000e0000-\U000e01ef"
_IGNORED = re.compile(rf"[\s*`#>\"'\u2018\u2019\u201c\u201d{_UNSEEN}]+")
_SHORTEST = 10  # in bytes; less is found anywhere, and shows nothing
_LONGEST = 400  # a quote of everything would agree with whatever another judge says


class Found(NamedTuple):
    file: str
    line: int
    last_line: int


class Quotes:
    def __init__(self, texts: Mapping[str, str]) -> None:
        self._texts = texts
        self._index = cache(self._squeezed)

    def find(self, quote: str, file: str = "", part: Part = ()) -> Found | None:
        """Looks first where the judge says that it is, and in what the judge was reading."""
        wanted = _bare(quote).strip(".")
        if len(wanted.encode(errors="replace")) < _SHORTEST:
            return None
        places = [*((each.file, each.line) for each in part), *((path, 1) for path in self._texts)]
        for path, line in sorted(places, key=lambda place: place[0] != file):
            text, starts = self._index(path)
            if (at := text.find(wanted, starts[line - 1])) >= 0:
                last = at + min(len(wanted), _LONGEST) - 1
                return Found(path, bisect_right(starts, at), bisect_right(starts, last))
        return None

    def _squeezed(self, path: str) -> tuple[str, list[int]]:
        """The text without what is ignored, and where each line starts in that."""
        lines = list(map(_bare, self._texts[path].split("\n")))
        return "".join(lines), [0, *accumulate(map(len, lines))]


def _bare(text: str) -> str:
    return _IGNORED.sub("", unicodedata.normalize("NFKD", text)).casefold()
