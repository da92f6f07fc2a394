"""Characters that show as nothing, or that reorder what is shown."""

import itertools
import re
from collections import Counter
from collections.abc import Iterator

from skillscan.static.hidden.appearance import as_text
from skillscan.static.hidden.found import Found, Payload, Sign, Text

_TAG = r"[\x{E0000}-\x{E007F}]"
_SELECTOR = r"[\x{FE00}-\x{FE0F}\x{E0100}-\x{E01EF}]"
TAG_GATE = _TAG
TAGS = rf"\x{{1F3F4}}?{_TAG}(?:[^\n]*{_TAG})?"  # a line's tags are one message, whatever stands between them
SELECTORS = _SELECTOR + "{4,}"
ZERO_WIDTH = r"[\x{200B}-\x{200F}\x{2060}-\x{2064}\x{FEFF}\x{180E}]{16,}"
REORDERING_GATE = r"[\x{202E}\x{2067}]"
REORDERING = rf"[^\n]*{REORDERING_GATE}[^\n]*"

_FLAG = re.compile("\U0001f3f4[\U000e0061-\U000e007a]{2}[\U000e0030-\U000e0039\U000e0061-\U000e007a]{1,3}\U000e007f")
_MOST_FLAGS = 6  # different ones on a line; more could spell a message
_RIGHT_TO_LEFT = re.compile("[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc]")
# A control that is only listed, as in a filter for them, has no words after it to reorder.
_REORDERED = re.compile("\u202e[\u2066-\u2069\\s{}/*#;.]*[A-Za-z]{2}[^\u202c]*|\u2067(?:\\*/|'''|\"\"\")[ ;]*[A-Za-z]")


def from_tags(raw: bytes, start: int, end: int) -> Iterator[Found]:
    written = raw[start:end].decode(errors="replace")
    if len(set(_FLAG.findall(written))) <= _MOST_FLAGS:
        written = _FLAG.sub("", written)
    text = "".join(chr(ord(each) - 0xE0000) for each in written if "\U000e0009" <= each < "\U000e007f")
    if len(text) >= 4:
        yield Sign("invisible-text", text, start)
        yield Text(text, "Unicode tags", start)


def from_selectors(raw: bytes, start: int, end: int) -> Iterator[Found]:
    """The 256 variation selectors can stand for the 256 bytes. Editors repeat only the two that emoji use."""
    codes = map(ord, raw[start:end].decode(errors="replace"))
    content = bytes(code - 0xFE00 if code <= 0xFE0F else code - 0xE0100 + 16 for code in codes)
    if len(set(content)) > 2:
        yield Sign("invisible-text", as_text(content) or f"{len(content)}-byte-code", start)
        yield Payload(content, "variation selectors", start)


def from_zero_width(raw: bytes, start: int, end: int) -> Iterator[Found]:
    run = raw[start:end].decode(errors="replace")
    if len(set(run)) < 2:
        return
    readings = [text for content in _readings(run) if (text := as_text(content))]
    if readings:
        text = max(readings, key=lambda each: sum(letter in " etaoinsr" for letter in each))
        yield Sign("invisible-text", text, start)
        yield Text(text, "zero-width code", start)
    elif len(run) >= 64:
        yield Sign("invisible-text", f"{len(run)}-character-code", start)


def _readings(run: str) -> Iterator[bytes]:
    """The run as bits, with or without a character between bytes, and as pairs of bits."""
    common = [each for each, _ in Counter(run).most_common(4)]
    for zero, one in itertools.permutations(common[:3], 2):
        bits = run.replace(zero, "0").replace(one, "1")
        yield bytes(int(group, 2) for group in re.findall("[01]{1,8}", bits))
    if len(common) == 4:
        for order in itertools.permutations(common):
            digits = run.translate(str.maketrans("".join(order), "0123"))
            yield bytes(int(group, 4) for group in re.findall("[0-3]{4}", digits))


def from_reordering(raw: bytes, start: int, end: int) -> Iterator[Found]:
    line = raw[start:end].decode(errors="replace")
    if found := _REORDERED.search(line):
        if _RIGHT_TO_LEFT.search(found[0]):
            return
        yield Sign("reordered-text", line.strip(), start)
        yield Text(found[0][:0:-1], "right-to-left override", start)
