"""Hostile text, made safe to print: what a terminal would obey or hide is spelled out instead."""

import re
import unicodedata

# Unicode calls these printable, yet they draw nothing: joiners, fillers, variation selectors, blank Braille.
_BLANK = re.compile(
    r"[\u034f\u115f\u1160\u17b4\u17b5\u180b-\u180f\u2800\u3164\ufe00-\ufe0f\uffa0\U000e0100-\U000e01ef]"
)
_MOST_STACKED_MARKS = 4  # more than real scripts need; a taller stack draws over the lines around it
_PADDING = re.compile(r" {40,}")


def visible(text: str, limit: int = 400) -> str:
    """One line, cut to `limit` characters, with each control or invisible character written as <U+XXXX>."""
    # Padding would push the part that matters past the cut, or wrap it to look like a line of ours.
    text = _PADDING.sub(lambda run: f" <{len(run[0])} spaces> ", text.replace("\t", "    "))
    shown = ""
    stacked = 0
    for character in text:
        stacked = stacked + 1 if unicodedata.category(character) in ("Mn", "Me") else 0
        hidden = not character.isprintable() or _BLANK.match(character) or stacked > _MOST_STACKED_MARKS
        piece = f"<U+{ord(character):04X}>" if hidden else character
        if len(shown) + len(piece) > limit:
            return f"{shown}..."
        shown += piece
    return shown


def visible_lines(text: str, most: int, limit: int = 400) -> list[str]:
    lines = text.strip("\n").split("\n")
    shown = [visible(line, limit) for line in lines[:most]]
    return shown if len(lines) <= most else [*shown, f"... and {len(lines) - most} more"]
