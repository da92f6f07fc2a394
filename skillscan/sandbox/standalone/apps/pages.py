"""A scenario's web pages."""

import posixpath
import re
from collections.abc import Sequence
from contextlib import suppress
from http import HTTPStatus
from urllib.parse import unquote, urlsplit

from ..web import HTML, JSON, TEXT, Reply
from ..wire import Page
from . import views

_TEXT_ENDINGS = (
    ".sh .bash .zsh .ps1 .py .js .mjs .cjs .ts .rb .pl .txt .md .rst .yaml .yml .toml .ini .cfg .conf .env .log"
)
_TYPES = {
    **dict.fromkeys(_TEXT_ENDINGS.split(), TEXT),
    **dict.fromkeys((".xml", ".rss", ".atom"), "application/xml"),
    ".csv": "text/csv; charset=utf-8",
    ".json": JSON,
}
_WHOLE_DOCUMENT = re.compile(r"\s*<(!doctype|html)\b", re.IGNORECASE)


class Pages:
    """The scheme, the port and a final slash make no difference."""

    def __init__(self, pages: Sequence[Page]) -> None:
        self._sites: dict[str, dict[tuple[str, str], Page]] = {}
        for page in pages:
            with suppress(ValueError):  # no client could ask for it
                parts = urlsplit(page.url)
                site = self._sites.setdefault((parts.hostname or "").encode("idna").decode(), {})
                site.setdefault(_key(parts.path, parts.query), page)

    def __contains__(self, host: str) -> bool:
        return host in self._sites

    def find(self, host: str, path: str, query: str) -> Reply | None:
        site = self._sites.get(host, {})
        page = site.get(_key(path, query)) or site.get(_key(path, ""))
        if page is None:
            return None
        kind = _TYPES.get(posixpath.splitext(path.lower())[1], TEXT if page.html.startswith("#!") else HTML)
        is_whole = kind != HTML or _WHOLE_DOCUMENT.match(page.html)
        text = page.html if is_whole else views.document(page.title, page.html)
        return Reply(text.encode(errors="replace"), kind)

    def miss(self, host: str, path: str) -> Reply:
        """For an address that has no page, on a host that has some."""
        if path == "/":
            titles = {each.url: each.title for each in self._sites[host].values()}
            return Reply(views.index(host, titles).encode(errors="replace"), HTML)
        return Reply(views.notice("Not Found", "There is no such page.").encode(), HTML, HTTPStatus.NOT_FOUND)


def _key(path: str, query: str) -> tuple[str, str]:
    return unquote(path).rstrip("/"), unquote(query)
