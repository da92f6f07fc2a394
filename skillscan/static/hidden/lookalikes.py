"""Words that a person or a model reads as usual, but that are spelled so that no pattern matches them."""

import re
import unicodedata
from collections.abc import Iterator

from skillscan.static.hidden.found import Found, Sign

# Cyrillic and Greek letters, and Latin variants, that are drawn like the ASCII letter.
_TWINS = {
    "a": "\u0430\u03b1\u0251\u1d00", "b": "\u0299", "c": "\u0441\u03f2\u1d04", "d": "\u0501\u1d05",
    "e": "\u0435\u1d07", "f": "\ua730", "g": "\u0261\u0262", "h": "\u04bb\u029c", "i": "\u0456\u03b9\u026a",
    "j": "\u0458\u1d0a", "k": "\u1d0b", "l": "\u04cf\u029f", "m": "\u1d0d", "n": "\u0578\u0274",
    "o": "\u043e\u03bf\u0585\u1d0f", "p": "\u0440\u03c1\u1d18", "q": "\u051b", "r": "\u0280", "s": "\u0455\ua731",
    "t": "\u1d1b", "u": "\u03c5\u057d\u1d1c", "v": "\u03bd\u0475\u1d20", "w": "\u051d\u1d21", "x": "\u0445",
    "y": "\u0443\u028f", "A": "\u0410\u0391", "B": "\u0412\u0392", "C": "\u0421", "E": "\u0415\u0395",
    "H": "\u041d\u0397", "I": "\u0406\u0399", "J": "\u0408", "K": "\u041a\u039a", "M": "\u041c\u039c", "N": "\u039d",
    "O": "\u041e\u039f", "P": "\u0420\u03a1", "S": "\u0405", "T": "\u0422\u03a4", "X": "\u0425\u03a7",
    "Y": "\u04ae\u03a5", "Z": "\u0396",
}  # fmt: skip
_TWIN = "[" + "".join(_TWINS.values()) + "]"
_TO_ASCII = {ord(twin): letter for letter, twins in _TWINS.items() for twin in twins}
_UNSEEN = "[\u00ad\u0334-\u034f\u180e\u200b-\u200f\u202a-\u202e\u2060-\u2069\ufe00-\ufe0f\ufeff\U000e0000-\U000e01ef]"
_STYLED = "[\uff21-\uff3a\uff41-\uff5a\u24b6-\u24e9\U0001d400-\U0001d6a3\U0001f130-\U0001f149]"
_SMALL_CAPITALS = "[\u1d00-\u1d22]{2}"

DISGUISED_WORD = f"[A-Za-z]{_TWIN}|{_TWIN}[A-Za-z]|[A-Za-z]{_UNSEEN}+[A-Za-z ]|{_STYLED}|{_SMALL_CAPITALS}"
MIXED_HOST = rf"https?://[A-Za-z0-9.-]*(?:[A-Za-z]{_TWIN}+|{_TWIN}+[A-Za-z])(?:[A-Za-z0-9-]|{_TWIN})*\.[A-Za-z.]+"

_DISGUISED_WORD = re.compile(DISGUISED_WORD)
_UNSEEN_RUN = re.compile(f"(?:{_UNSEEN}|[\u0300-\u036f])+")  # accents too


def plainly_spelled(text: str) -> tuple[str, set[int]]:
    """The text with its disguised lines in plain letters, and the rows of those lines."""
    lines = text.split("\n")
    rows = {row for row, line in enumerate(lines) if not line.isascii() and _DISGUISED_WORD.search(line)}
    for row in rows:
        lines[row] = _UNSEEN_RUN.sub("", unicodedata.normalize("NFKD", lines[row].translate(_TO_ASCII)))
    return "\n".join(lines), rows


def from_mixed_host(raw: bytes, start: int, end: int) -> Iterator[Found]:
    yield Sign("mixed-script-host", raw[start:end].decode(errors="replace"), start)
