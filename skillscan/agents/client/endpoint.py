"""Where the models are, and the limits on asking them."""

import math
import os
from dataclasses import dataclass, field
from pathlib import Path
from urllib.parse import urlsplit

from skillscan.model.errors import UsageError

_OPENAI = "https://api.openai.com/v1"
_SECONDS, _REQUESTS = 180.0, 4
_SHORTEST_KEY = 8  # a shorter one is a local server's placeholder, and may be an ordinary word


@dataclass(frozen=True, slots=True)
class Endpoint:
    url: str
    key: str = field(default="", repr=False)
    seconds: float = _SECONDS  # for one request
    requests: int = _REQUESTS  # at once, over all workers
    cache: Path | None = None

    @property
    def host(self) -> str:
        """All that messages show of the address: some proxies take a token in the path."""
        return urlsplit(self.url).netloc

    def without_key(self, text: str) -> str:
        if len(self.key) < _SHORTEST_KEY:
            return text
        return text.replace(self.key, "[redacted]").replace(self.key.replace("/", r"\/"), "[redacted]")


def find_endpoint(base_url: str | None) -> Endpoint:
    """From the argument and the environment. Makes no request."""
    url = (os.environ.get("OPENAI_BASE_URL", "").strip() or None) if base_url is None else base_url.strip()
    key = os.environ.get("OPENAI_API_KEY", "").strip()
    if url is None and not key:
        raise UsageError("a model needs OPENAI_API_KEY, or --base-url for a server that takes no key")
    if not (key.isascii() and key.isprintable()):
        raise UsageError("OPENAI_API_KEY holds a line break or a character that is not ASCII")
    return Endpoint(
        _OPENAI if url is None else _checked(url),
        key,
        _positive("SKILLSCAN_MODEL_TIMEOUT", _SECONDS),
        math.ceil(_positive("SKILLSCAN_MODEL_REQUESTS", _REQUESTS)),
        _cache_folder(),
    )


def _checked(url: str) -> str:
    """No message repeats the address, which may hold a secret."""
    try:
        parts = urlsplit(url)
        is_valid = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
    except ValueError:
        is_valid = False
    if not is_valid or not url.isprintable() or " " in url:
        raise UsageError("the base URL is not an address like http://localhost:11434/v1")
    if "@" in parts.netloc or parts.query or parts.fragment:
        raise UsageError("the base URL may hold no password and no query; give the key in OPENAI_API_KEY")
    return url.rstrip("/").removesuffix("/chat/completions")


def _positive(variable: str, default: float) -> float:
    try:
        number = float(os.environ.get(variable) or default)
    except ValueError:
        number = 0
    if not 0 < number <= 86_400:
        raise UsageError(f"{variable} must be a number above 0, up to 86400")
    return number


def _cache_folder() -> Path | None:
    if chosen := os.environ.get("SKILLSCAN_MODEL_CACHE"):
        return None if chosen == "off" else Path(chosen)
    try:
        return Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "skillscan" / "replies"
    except RuntimeError:  # a user with no home
        return None
