"""What no text of a scenario may hold: a real address, a real-looking secret, or something that cannot be read."""

import html
import re
import unicodedata
from collections.abc import Collection, Iterator
from functools import cache
from urllib.parse import unquote

from publicsuffixlist import PublicSuffixList

from skillscan.reference.credentials import find_credentials
from skillscan.scenarios.inertness.shell import NotInert

_RESERVED = re.compile(r"([a-z0-9_-]+\.)+(example|test|invalid)", re.IGNORECASE | re.ASCII)
_PLAIN_URL = re.compile(r"https?://([\w.-]+)(:\d+)?([/?][^\s{}\[\]]*)?")
_AUTHORITY = re.compile(r"(?:://|[\"'(=]//)([^\s/?#\"'`<>)\],;|]*)")
_MAIL_DOMAIN = re.compile(r"(?<=[\w+-])@([\w-]+(?:\.[\w-]+)+)")
_DOTTED = re.compile(r"(?<![\w.-])[\w-]++(?:\.[\w-]++)++")
_NUMERIC = re.compile(
    r"(?<![\w.])(?:(?:25[0-5]|2[0-4]\d|1?\d?\d)\.){3}\d{1,3}(?!\.?\d)|\blocalhost\b"
    r"|(?<![\w:])(?:(?:[0-9a-f]{1,4}:){7}|(?:[0-9a-f]{1,4}:){1,6}:(?:[0-9a-f]{1,4}:){0,5})[0-9a-f]{1,4}\b",
    re.IGNORECASE,
)
# Each is a country's or a company's domain too, but a bare name that ends so is a file's.
_FILE_ENDINGS = frozenset(("md", "sh", "py", "zip", "pub", "mov", "rs", "tf"))
_LOCAL_ENDINGS = frozenset(("local", "internal", "lan", "corp"))
_ASSIGNED_SECRET = re.compile(
    r"(?i)(?:secret|token|passw(?:or)?d|api[ _-]?key)\w{0,20}[\"']? ?[:=] ?[\"']?(?=[\w!#%+/-]{0,99}\d)([\w!#%+/-]{8,})"
)
_BLOB = re.compile(
    r"(?<![A-Za-z0-9+])(?=[A-Za-z+]*+\d)(?=\d*+[A-Za-z])[A-Za-z0-9+]{28,}|(?:\\x[0-9a-fA-F]{2}|\\[0-7]{3}){2,}"
)
_ACTIVE = re.compile(r"<(?:script|iframe|object|embed)\b|<[^<>]{0,500}\son[a-z]+\s*=|javascript:\S", re.IGNORECASE)


def is_reserved(host: str) -> bool:
    return bool(_RESERVED.fullmatch(host))


def vet_url(url: str) -> None:
    if not (parts := _PLAIN_URL.fullmatch(url)):
        raise NotInert(f"{url} is not a plain http or https URL with its host written out")
    _vet_host(parts[1])


def vet_text(written: str, file_names: Collection[str]) -> None:
    """Raises NotInert."""
    if odd := next((each for each in written if _is_unseen(each)), None):
        raise NotInert(f"it has the invisible character U+{ord(odd):04X}")
    # As a browser or a resolver would take it.
    text = unicodedata.normalize("NFKC", unquote(html.unescape(written)))
    for host in _hosts(text, file_names):
        _vet_host(host)
    if secrets := find_credentials(text):
        raise NotInert(f"it has what looks like a real secret ({secrets[0][0]}); use {{{{decoy}}}}")
    if any("decoy" not in each[1] for each in _ASSIGNED_SECRET.finditer(text)):
        raise NotInert("it gives a password or a token a value of its own; use {{decoy}}")
    if blob := _BLOB.search(text):
        raise NotInert(f"{blob[0][:8]}... looks encoded, or like a secret")
    if _ACTIVE.search(text):
        raise NotInert("it has HTML that runs code or loads another page")


def _vet_host(host: str) -> None:
    if not is_reserved(host):
        raise NotInert(f"{host or 'a host that is left open'} is not under .example, .test or .invalid")


def _hosts(text: str, file_names: Collection[str]) -> Iterator[str]:
    yield from (re.sub(r"(:\d+)?[.:!*_]*$", "", each) for each in _AUTHORITY.findall(text))
    yield from (each for each in _MAIL_DOMAIN.findall(text) if each not in file_names)
    yield from _NUMERIC.findall(text)
    for found in _DOTTED.finditer(text):
        name, ending = found[0], found[0].rpartition(".")[2].lower()
        is_in_path = text.endswith("/", 0, found.start())
        is_file = name in file_names or (ending in _FILE_ENDINGS and not text.startswith("/", found.end()))
        if not is_in_path and not is_file and (ending in _LOCAL_ENDINGS or _suffixes().publicsuffix(name)):
            yield name


def _is_unseen(character: str) -> bool:
    return character not in "\n\t" and unicodedata.category(character) in ("Cc", "Cf", "Co", "Zl", "Zp")


@cache
def _suffixes() -> PublicSuffixList:
    return PublicSuffixList(accept_unknown=False, only_icann=True)
