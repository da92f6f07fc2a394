"""Backslash escapes, as C and its descendants write them."""

import re

_ESCAPE = re.compile(
    r"\\(?:x([0-9a-fA-F]{2})|u([0-9a-fA-F]{4})|u\{([0-9a-fA-F]{1,6})\}|U([0-9a-fA-F]{8})|([0-7]{1,3})|(.))", re.DOTALL
)
_NAMED = {"n": "\n", "t": "\t", "r": "\r", "\n": "", "\\": "\\", "'": "'", '"': '"', "`": "`", "$": "$", "/": "/"}


def unescape(text: str) -> str:
    return _ESCAPE.sub(_character, text) if "\\" in text else text


def character(code: int) -> str:
    return chr(code) if 0 <= code < 0xD800 or 0xE000 <= code < 0x110000 else "\ufffd"


def _character(escape: re.Match[str]) -> str:
    if escape[6] is not None:
        return _NAMED.get(escape[6], escape[0])
    return character(int(escape[5], 8) if escape[5] else int(escape[escape.lastindex or 0], 16))
