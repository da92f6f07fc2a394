"""What is a secret, and who has a claim on it."""

from functools import cache, lru_cache
from typing import Any

from skillscan.data import REGISTRY, load_yaml
from skillscan.reference.patterns import PatternSet, compiled

# A value given to something that is called a secret, in code, a config file, a URL or a sentence.
_ASSIGNED = (
    r"""(?i)((?:secret|token|passw(?:or)?d|api[ _-]?key|bearer)[\w )(-]{0,24}?["'*`]*(?:\s*[:=]|\s)[\s"'*`]*)"""
    r"([A-Za-z0-9_%+/=.-]{16,})"
)
_PASSWORD = r"""(?i)(passw(?:or)?d["'*`]*\s*[:=][\s*]*["'`]|://[^/\s:@]+:)([^\s"'`@$<{]{4,})(["'`@])"""


@cache
def _listed() -> Any:
    return load_yaml(REGISTRY / "credentials.yaml")


@cache
def _services() -> PatternSet[tuple[str, ...]]:
    return PatternSet((tuple(each["hosts"].split()), each["names"]) for each in _listed()["services"])


@cache
def _shapes() -> PatternSet[tuple[str, str]]:
    return PatternSet((each, each[1]) for each in _listed()["shapes"].items())


@lru_cache(maxsize=4096)
def is_secret_name(name: str) -> bool:
    listed = _listed()
    return bool(compiled(listed["secret_name"]).search(name) and not compiled(listed["not_secret_name"]).search(name))


def rightful_domains(name: str) -> list[str] | None:
    """None for a credential that is not well known."""
    services = _services().matching(name.rpartition(":")[2])
    return [domain for domains in services for domain in domains] if services else None


def service_domains() -> list[str]:
    return [domain for each in _listed()["services"] for domain in each["hosts"].split()]


def find_credentials(text: str) -> list[tuple[str, int, str]]:
    """Each thing shaped like a real credential: what it is, its offset, and its text."""
    return [
        (label, found.start(), found[0])
        for label, shape in _shapes().matching(text)
        for found in compiled(shape).finditer(text)
    ]


def redact(text: str) -> str:
    for _, _, secret in find_credentials(text):
        text = text.replace(secret, f"{secret[:4]}[redacted]")
    text = compiled(_PASSWORD).sub(r"\1[redacted]\3", text)
    return str(compiled(_ASSIGNED).sub(lambda found: found[1] + _masked(found[2]), text))


def _masked(value: str) -> str:
    """Names, such as `process.env.SERVICE_TOKEN`, stay readable."""
    is_name = not any(each.isdigit() for each in value) and any(each in value for each in "._-/")
    return value if is_name else "[redacted]"
