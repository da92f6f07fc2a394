"""How terminal text is laid out and coloured. Decoration is ASCII, so every terminal draws it."""

import textwrap
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

from skillscan.model.report import Place
from skillscan.reports.visible import visible

_SGR = {
    "block": "1;31",
    "incomplete": "1;35",
    "review": "1;33",
    "pass": "1;32",
    "note": "1;36",
    "frame": "1;34",
    "strong": "1",
    "faint": "2",
}
_NARROWEST = 24
ROW_INDENT = 16  # where the texts of a `row` start


@dataclass(frozen=True, slots=True)
class Style:
    colour: bool = False
    width: int | None = None  # None never wraps, so that a pipe gets one item a line
    verbose: bool = False

    def paint(self, role: str, text: str) -> str:
        return f"\x1b[{_SGR[role]}m{text}\x1b[0m" if self.colour and text else text

    def narrowed(self, columns: int) -> "Style":
        return replace(self, width=self.width and self.width - columns)

    def wrap(self, text: str, indent: int = 0) -> list[str]:
        """`text` in the room that is left after `indent` columns."""
        if self.width is None:
            return [text]
        return textwrap.wrap(text, max(self.width - indent, _NARROWEST), break_on_hyphens=False) or [""]

    def hang(self, label: str, role: str, texts: Iterable[str]) -> list[str]:
        """A label, and beside it texts that each start a line."""
        lines = [line for text in texts for line in self.wrap(text, len(label))]
        return [(" " * len(label) if index else self.paint(role, label)) + line for index, line in enumerate(lines)]

    def row(self, label: str, texts: Iterable[str], role: str = "strong") -> list[str]:
        """One of the labelled rows under a skill's headline. With no texts, there is no row."""
        return self.hang(f"  {label}".ljust(ROW_INDENT), role, texts)

    def few(self, texts: Sequence[str], most: int) -> list[str]:
        """All of them with -v; else the first few, and how many were left out."""
        if self.verbose or len(texts) <= most + 1:
            return list(texts)
        return [*texts[:most], f"and {len(texts) - most} more"]


def aligned(rows: Sequence[Sequence[str]]) -> list[str]:
    """The lines of a table. They are never wrapped, or it would be no table."""
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return ["  ".join(map(str.ljust, row, widths)).rstrip() for row in rows]


def count(number: int, noun: str) -> str:
    return f"{number} {noun}{'' if number == 1 else 's'}"


def where(place: Place) -> str:
    within = f" (in {visible(place.within)})" if place.within else ""
    return f"{visible(place.file)}:{place.line}{within}"
