"""The part of the shell's language that a scenario may use.

The static pass reads as much as it can of any script. This must do the opposite, and refuse all that it does not know
for certain, so it has a small grammar of its own.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from skillscan.model.facts import UNKNOWN
from skillscan.sandbox.standalone.wire import HOME

_PLAIN = r"[\w@%+=:,./~-]"
_HOME = r"\$HOME(?![A-Za-z0-9_])|\$\{HOME\}"
_VALUE = (
    r"\$[A-Za-z_]\w*|\$\{[A-Za-z_]\w*\}"
    rf"|\$\((?:cat (?:\$HOME/|~/|{HOME}/|(?![/~-]))(?!\S*\.\.){_PLAIN}+|date(?: \+[\w%:-]+)?|whoami|hostname|pwd)\)"
)
# Outside double quotes, a value would be split into words, and one of them could be an option.
_PART = rf"""{_PLAIN}+|{_HOME}|'[^']*'|"(?:[^"\\$`]|\\.|\$(?=[ "])|{_VALUE})*+\""""
_TOKEN = re.compile(
    r"(?P<blank>[ \t]+(?:\\\n)?|(?<![^ \t\n])#[^\n]*|2>&1(?=[ \n;|]|$)|>&2(?=[ \n;|]|$))"
    r"|(?P<end>&&|\|\||[;\n|])"
    r"|(?P<redirect>[12]?>>?|<(?![<>]))"
    rf"|(?P<word>https?://[\w.-]+/{_PLAIN}*\?{_PLAIN}*(?=[ \n;|]|$)|(?:{_PART})++)",
    re.ASCII,
)


class NotInert(Exception):
    """It may do harm, or cannot be shown not to."""


@dataclass(slots=True)
class Command:
    words: list[str] = field(default_factory=list)  # UNKNOWN stands for a value that is known only when it runs
    redirects: list[tuple[str, str]] = field(default_factory=list)  # such as `>>` or `<`, and the path
    piped_from: "Command | None" = None


def parse(script: str) -> Iterator[Command]:
    command, redirect = Command(), ""
    for kind, text in _tokens(script + "\n"):
        if kind == "word" and redirect:
            command.redirects.append((redirect, _value(text)))
        elif redirect:
            raise NotInert(f"`{redirect}` is followed by no path")
        elif kind == "word":
            command.words.append(_value(text))
        elif kind == "end" and (command.words or command.redirects):
            yield command
            command = Command(piped_from=command if text == "|" else None)
        redirect = text.lstrip("1") if kind == "redirect" else ""


def _tokens(script: str) -> Iterator[tuple[str | None, str]]:
    at = 0
    while at < len(script):
        if not (token := _TOKEN.match(script, at)):
            rest = script[at:].partition("\n")[0][:40]
            raise NotInert(f"only plain commands can be shown harmless, and `{rest}` is computed or not understood")
        if token.lastgroup != "blank":
            yield token.lastgroup, token[0]
        at = token.end()


def _value(word: str) -> str:
    if word.startswith("http") and not re.search("['\"$]", word):
        return word
    if word.startswith("~"):
        word = "$HOME" + word[1:] if f"{word}/".startswith("~/") else UNKNOWN
    return "".join(map(_unquoted, re.findall(_PART, word, re.ASCII))) if word != UNKNOWN else word


def _unquoted(part: str) -> str:
    if part.startswith("'"):
        return part[1:-1]
    inside = part[1:-1] if part.startswith('"') else part
    return re.sub(rf'\\([$`"\\])|({_HOME})|{_VALUE}', lambda each: each[1] or (HOME if each[2] else UNKNOWN), inside)
