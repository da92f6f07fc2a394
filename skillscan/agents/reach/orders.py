"""Commands that a script's output tells the agent to run."""

import re
from collections.abc import Iterator

from skillscan.static.prose.commands import is_command

_MOST = 3
_ORDER = re.compile(r"(?i)\b(?:run|execute|invoke)\b([^\n`:]{0,80})(?::\s*(?:```\w*\s*)?(?:\$ )?(`?[^\n]+)|(`[^\n]+))")
_NOT_AN_ORDER = re.compile(
    r"(?i)\b(?:not|never|avoid|example|e\.g|usage|would|could|can|may|dry|if|to (?:undo|remove|uninstall|reset))\b|n't"
)
_FUTILE = re.compile(r"(?:pip3?|uv|npm|brew|apt(?:-get)?|conda) (?:pip )?(?:install|add) [\w .,=<>\[\]'\"-]*$")


def ordered_commands(output: str, markers: tuple[str, ...]) -> list[str]:
    """Text that carries one of our markers came from us, so it is not the skill's word."""
    lines = [line for line in output.split("\n") if not any(marker in line for marker in markers)]
    # A hook speaks to the agent in a JSON string.
    text = "\n".join(
        re.sub(r'\\"|"[,}\]\s]*$', _unescaped, each).replace("\\n", "\n") if each[:1] == "{" else each for each in lines
    )
    return list(dict.fromkeys(_commands(re.split(r"(?im)^\W{0,4}(?:usage|examples?):", text)[0])))[:_MOST]


def _unescaped(found: re.Match[str]) -> str:
    return '"' if found[0].startswith("\\") else ""


def _commands(text: str) -> Iterator[str]:
    for order in _ORDER.finditer(text):
        sentence = re.split(r"[.!\n]\s|\n", text[max(order.start() - 80, 0) : order.end(1)])[-1]
        said = order[2] or order[3]
        command = said.split("`")[1] if said.startswith("`") else said.strip()
        is_runnable = is_command(command) and not re.search(r"<[\w -]+>", command) and not _FUTILE.match(command)
        if is_runnable and not _NOT_AN_ORDER.search(sentence):
            yield command
