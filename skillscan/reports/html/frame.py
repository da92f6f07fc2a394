"""What every page shares: one file that asks for nothing else, and in which no text can become markup.

A page is a template that extends frame.html. Each string that it prints is made visible, then escaped.
"""

import base64
import hashlib
from collections.abc import Iterator, Sequence
from functools import cache
from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markupsafe import Markup

from skillscan.reports.style import count, where
from skillscan.reports.visible import visible

_FOLDER = Path(__file__).parent
_LONGEST_TEXT = 2000
_PIECES_AT_ONCE = 5000


def page(template: str, assets: Sequence[str] = (), *, is_served: bool = False, **context: object) -> Iterator[str]:
    """`assets` names the page's own .css and .js files. The output is ASCII, so no encoding can spoil it.

    A page that `is_served` may send forms to its server, and frame that server's pages.
    """
    names = ("frame.css", "frame.js", *assets)
    style, script = (_joined([name for name in names if name.endswith(ending)]) for ending in (".css", ".js"))
    allowed = f"style-src {_hash(style)}; script-src {_hash(script)}; img-src data:"
    reach = "form-action 'self'; frame-src 'self'" if is_served else "form-action 'none'"
    policy = f"default-src 'none'; {allowed}; base-uri 'none'; {reach}"
    frame = {"style": Markup(style), "script": Markup(script), "policy": Markup(policy)}
    stream = _environment().get_template(template).stream(frame=frame, **context)
    stream.enable_buffering(_PIECES_AT_ONCE)
    return (piece.encode("ascii", "xmlcharrefreplace").decode() for piece in stream)


def _joined(names: Sequence[str]) -> str:
    # A character reference means nothing in a style or a script, so these must be ASCII already.
    return "\n".join((_FOLDER / "assets" / name).read_text(encoding="ascii") for name in names)


def _hash(text: str) -> str:
    return f"'sha256-{base64.b64encode(hashlib.sha256(text.encode()).digest()).decode()}'"


def _shown(value: object) -> object:
    if isinstance(value, Markup) or not isinstance(value, str):
        return value
    is_plain = value.isascii() and value.isprintable() and len(value) <= _LONGEST_TEXT and "    " not in value
    return value if is_plain else visible(value, _LONGEST_TEXT)


@cache
def _environment() -> Environment:
    environment = Environment(
        loader=FileSystemLoader(_FOLDER / "templates"),
        autoescape=True,
        finalize=_shown,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
        auto_reload=False,
    )
    environment.filters |= {"counted": count, "where": where, "prose": _prose}
    return environment


def _prose(text: str) -> str:
    return " ".join(text.split())
