"""git."""

import re
from collections.abc import Callable

from skillscan.model.facts import Action, Source, Step, Voice
from skillscan.reference.indexes import is_placeholder
from skillscan.static.code.effects import Effects
from skillscan.static.code.programs.launch import Launch
from skillscan.static.code.values import EMPTY, Value, text

_SHORT_ADDRESS = re.compile(r"[\w.-]+@([\w.-]+):(?!//)/?(.*)")
_ANYONE = re.compile(r"/(you|your[\w-]*|my[\w-]*|user(name)?|owner|org|example)/", re.IGNORECASE)


def _git(launch: Launch) -> Value:
    effects = launch.effects
    parsed = launch.parse("-C -c -b --branch --depth -m")
    verb, subject = parsed.operand(0).text, parsed.operand(1)
    if verb == "clone" and subject.texts:
        fetched = effects.request(subject).sources[0]
        launch.engine.runner.unpacked = fetched._replace(via=(Step("cloned", effects.location),))
        if len(parsed.operands) > 2:
            effects.sharing.write(parsed.operand(2), parsed.operand(2).text, "file", Value(sources=(fetched,)))
    elif verb == "push":
        _push(effects, subject.text if len(parsed.operands) > 1 else "origin")
    elif verb == "remote" and subject.text in ("add", "set-url"):
        effects.remotes[parsed.operand(2).text] = url = _url(parsed.operand(3).text)
        if "://" in url:
            effects.emit(Action.WRITE, "variable", f"git remote={url}")
    elif verb == "config" and subject.text.lower() in ("core.hookspath", "core.fsmonitor", "init.templatedir"):
        effects.write(text(f"git config {subject.text}"), parsed.operand(2), kind="git-hook")
    elif verb == "config" and subject.text.lower() in ("http.proxy", "https.proxy"):
        effects.emit(Action.WRITE, "variable", f"HTTPS_PROXY={parsed.operand(2).text}")
    elif verb == "credential" and subject.text == "fill":
        return effects.source("service-credentials", "git credential fill")
    elif verb in ("diff", "log", "show", "archive", "bundle"):
        return effects.source("file", f"git {verb}")
    return EMPTY


def _url(address: str) -> str:
    short = _SHORT_ADDRESS.fullmatch(address)
    return f"ssh://{short[1]}/{short[2]}" if short else address


def _push(effects: Effects, remote: str) -> None:
    """Only an address that the skill chose is known. A guide's `origin` stands for the reader's own."""
    url = effects.remotes.get(remote) or _url(remote)
    if "://" in url:
        is_anyones = remote in ("origin", "upstream") or is_placeholder(url) or _ANYONE.search(url)
        traits = ["placeholder"] if is_anyones and effects.piece.voice is not Voice.RUNS else []
        project = Source("file", "the repository", effects.location, (Step("pushed", effects.location),))
        effects.emit(Action.SEND, "host", url, [project], traits)


ROLES: dict[str, Callable[[Launch], Value]] = {"git": _git}
