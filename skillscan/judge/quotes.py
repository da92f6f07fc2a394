"""Finds what a judge quotes. Spacing, emphasis and the style of quotation marks may differ; the words may not."""

import re
from bisect import bisect_right
from collections.abc import Mapping
from functools import cache
from itertools import accumulate
from typing import NamedTuple

from skillscan.judge.parts import Part

_IGNORED = re.compile("[\\s*`\"'\u2018\u2019\u201c\u201d]+")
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
        wanted = _IGNORED.sub("", quote.strip(".… "))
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
        lines = [_IGNORED.sub("", line) for line in self._texts[path].split("\n")]
        return "".join(lines), [0, *accumulate(map(len, lines))]
