"""The lines around a piece of evidence. No rule chose them, so they are redacted more widely than an excerpt."""

from collections.abc import Callable
from functools import cache

from skillscan.agents.client.fence import without_secrets
from skillscan.model.facts import UNKNOWN
from skillscan.model.report import Finding, Listing, Place
from skillscan.model.skill import Skill
from skillscan.reference.patterns import compiled

_AROUND = 3
_MOST_PLACES = 5  # of one finding
_WIDTH = 200
_SLACK = 4000  # text is redacted before it is cut, so that no part of a secret is left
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
    """Every line keeps its number."""
    text = compiled(_BARE_KEY_LINE).sub("[redacted]", without_secrets(without_keys(text)))
    return str(compiled(_NAMED).sub(lambda found: found[1] + _masked_value(found[2]), text))


def _masked_value(value: str) -> str:
    quote = value[0] if value[0] in "\"'" else ""
    return f"{quote}[redacted]{quote}"


def cut(text: str, limit: int) -> str:
    return text if len(text) <= limit else text[: limit - 1] + UNKNOWN


def lister(skill: Skill) -> Callable[[Finding], Finding]:
    """The first piece of evidence at each of a finding's first places gets a listing."""
    texts = {file.path: file.text for file in skill.files}
    lines_of = cache(lambda path: without_keys(texts.get(path) or "").removesuffix("\n").split("\n"))

    @cache
    def listing(place: Place) -> Listing | None:
        if not texts.get(place.file) or not 0 < place.line <= len(lines := lines_of(place.file)):
            return None
        first = max(place.line - _AROUND, 1)
        start = max(first - 2, 0)  # one line more: it may name the secret on the next
        window = masked("\n".join(line[: _WIDTH + _SLACK] for line in lines[start : place.line + _AROUND]))
        shown = window.split("\n")[first - 1 - start :]
        return Listing(first_line=first, lines=[cut(line.rstrip(), _WIDTH) for line in shown])

    def listed(finding: Finding) -> Finding:
        waiting = set(list(dict.fromkeys(each.location for each in finding.evidence))[:_MOST_PLACES])
        evidence = []
        for each in finding.evidence:
            is_first = each.location in waiting
            evidence.append(each.model_copy(update={"listing": listing(each.location)}) if is_first else each)
            waiting.discard(each.location)
        return finding.model_copy(update={"evidence": evidence})

    return listed
