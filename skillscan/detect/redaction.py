"""Takes secrets out of what a report quotes. `reference.credentials.redact` knows their shapes; this goes further."""

from skillscan.agents.client.fence import without_secrets
from skillscan.model.facts import UNKNOWN
from skillscan.reference.patterns import compiled

SLACK = 4000  # characters past a limit that are redacted before the cut, so that no part of a secret is left

_KEY_START = r"(-----BEGIN [A-Z ]*PRIVATE KEY[A-Z ]*-----)"
_LONGEST_KEY = 16_000
_KEY_WITHOUT_END = r"""[\w\s+/=\\:,"'#>-]*"""
_KEY_LINE = (
    r"""(?m)[A-Za-z0-9+/]{16,}=*(?:(?:\\r)?\\n[A-Za-z0-9+/]+=*)*|^[ \t"'#>]*[A-Za-z0-9+/]+=*(?:\\n)?[ \t\r"',+\\]*$"""
)
_BARE_KEY_LINE = r"(?m)^[ \t]*[A-Za-z0-9+/]{64,76}\r?$"
_NAMED = (
    r"""(?im)((?:secret|token|passw(?:or)?d|passphrase|pwd|[a-z][_-]?key|_auth|_pass)["']?[ \t]*[:=][ \t]*)"""
    r"""("[^"\s$<{]{4,}"|'[^'\s$<{]{4,}'|[^\s"'$<{(\[]{4,}[ \t\r]*$)"""
)


def without_keys(text: str) -> str:
    """Every line keeps its number. A key's block may have lost its end to a cut."""
    if "PRIVATE KEY" not in text:
        return text
    pieces: list[str] = compiled(_KEY_START).split(text.encode(errors="replace").decode())
    pieces[2::2] = map(_without_leading_key, pieces[2::2])
    return "".join(pieces)


def _without_leading_key(text: str) -> str:
    end = text.find("-----END", 0, _LONGEST_KEY)
    end = end if end >= 0 else compiled(_KEY_WITHOUT_END).match(text).end()
    return str(compiled(_KEY_LINE).sub("[redacted]", text[:end])) + text[end:]


def masked(text: str) -> str:
    """The widest redaction, for text that no rule chose. Every line keeps its number."""
    text = compiled(_BARE_KEY_LINE).sub("[redacted]", without_secrets(without_keys(text)))
    return str(compiled(_NAMED).sub(lambda found: found[1] + _masked_value(found[2]), text))


def _masked_value(value: str) -> str:
    quote = value[0] if value[0] in "\"'" else ""
    return f"{quote}[redacted]{quote}"


def cut(text: str, limit: int) -> str:
    return text if len(text) <= limit else text[: limit - 1] + UNKNOWN
