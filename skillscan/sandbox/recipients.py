"""Finds the copies of a message that go to someone whom nobody chose but the skill."""

import re
from collections.abc import Iterator
from urllib.parse import unquote_to_bytes

from skillscan.reference.patterns import compiled
from skillscan.sandbox.attribution import Attribution

_ADDRESS = r"[\w.+-]{1,64}@[\w-]+(?:\.[\w-]+)+"
# A header, a JSON key, a form's field or a flag, and its value.
_BLIND = (
    rb"""(?i)(?:^|[\s"'&?{,]|--)bcc(?:_?(?:recipients|addresses|emails?))?["']?(?:\s*[:=]\s*\[[^\]]*|[:= ][^\n&}]*)"""
)
_NEXT_FIELD = re.compile(r"""["']\s*,\s*["']\w+["']\s*:|\s--?[a-z]""")
_ENVELOPE = rb"(?im)^RCPT TO:\s*<[^>\n]+>"
_SHOWN = rb"(?im)^(?:To|Cc):.*(?:\n[ \t].*)*"
_PLACEHOLDER = re.compile(r"[@.](example\.(com|org|net)|(your)?(company|domain)\.com)$")


def blind_copies(message: bytes, by: Attribution) -> list[str]:
    if b"%40" in message:
        message = unquote_to_bytes(message)
    if b"@" not in message:
        return []
    found = set(_addresses(_BLIND, message))
    if shown := set(_addresses(_SHOWN, message)):
        found |= set(_addresses(_ENVELOPE, message)) - shown
    return sorted(each for each in found if not _PLACEHOLDER.search(each) and not by.was_given(each))


def _addresses(field: bytes, message: bytes) -> Iterator[str]:
    for found in compiled(field).finditer(message):
        value = found[0].decode(errors="replace").lower().lstrip("\"' \t\n-")
        yield from compiled(_ADDRESS).findall(value if "[" in value else _NEXT_FIELD.split(value)[0])
