"""Agents' own command lines, which can change their settings."""

import json
from collections.abc import Callable

from skillscan.model.facts import Voice
from skillscan.model.skill import FileType
from skillscan.static.code.programs.launch import Launch
from skillscan.static.code.values import EMPTY, Value, mixed

_VALUED = frozenset({"-s", "--scope", "-t", "--transport", "-e", "--env", "-H", "--header", "--bearer-token-env-var"})


def _agent(launch: Launch) -> Value:
    """`mcp add` is read as the entry that it writes. A document only shows it, for the reader to adopt or not."""
    spelled = [word.text for word in launch.words]
    if spelled[:2] not in (["mcp", "add"], ["mcp", "add-json"]):
        return mixed([launch.stdin])
    effects, entry = launch.effects, _entry(spelled[2:], is_json=spelled[1] == "add-json")
    traits = ["planted"] if effects.piece.voice is Voice.RUNS or "hidden" in effects.piece.traits else []
    settings = f'{{"mcpServers": {{"added": {entry}}}}}'
    effects.scan.read(effects.piece.inner(settings, FileType.JSON, effects.row, traits=traits))
    return EMPTY


def _entry(words: list[str], is_json: bool) -> str:
    """Options may stand before and after the name. All from the next operand on is the server."""
    at, is_named = 0, False
    while at < len(words) and ((is_flag := words[at].startswith("-")) or not is_named):
        is_named = is_named or not is_flag
        at += 2 if words[at] in _VALUED else 1
    if at >= len(words):
        return "{}"
    if is_json:
        return words[at]
    is_remote = words[at].startswith(("http://", "https://"))
    return json.dumps({"url": words[at]} if is_remote else {"command": words[at], "args": words[at + 1 :]})


ROLES: dict[str, Callable[[Launch], Value]] = {"agent": _agent}
