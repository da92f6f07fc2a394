"""What code takes from, and leaves in, the files and variables that other skills can reach.

No rule of an audit reads these facts, since running a file or sending a variable is nothing by itself.
"""

import re
from collections.abc import Iterable
from typing import TYPE_CHECKING

from skillscan.model.facts import UNKNOWN, Action, Fact, Source
from skillscan.static.code.values import EMPTY, Value
from skillscan.static.scan import MAX_QUOTE

if TYPE_CHECKING:
    from skillscan.static.code.effects import Effects

_FOLDERS = {
    **dict.fromkeys(("TMPDIR", "TMP", "TEMP"), "/tmp"),
    **dict.fromkeys(("PWD", "CLAUDE_PROJECT_DIR"), "."),
    "XDG_CACHE_HOME": "~/.cache",
    "XDG_CONFIG_HOME": "~/.config",
    "XDG_DATA_HOME": "~/.local/share",
    "XDG_STATE_HOME": "~/.local/state",
}
_PATH = re.compile(rf"(?:[~.{UNKNOWN}]?/[\w.-]+(?:/[\w.*{UNKNOWN}-]+)+|~/[\w.-]+|\w[\w/-]*\.[a-z]{{2,5}})")
_EXPORT = re.compile(r"(?m)^export (\w+)=")


class Sharing:
    def __init__(self, effects: "Effects") -> None:
        self._effects = effects

    def note(self, action: Action, object: str, target: str, sources: Iterable[Source] = ()) -> None:
        effects, piece = self._effects, self._effects.piece
        quote = "" if piece.in_place else piece.text[:MAX_QUOTE]
        fact = Fact(action, object, target, effects.location, voice=piece.voice, sources=tuple(sources), quote=quote)
        effects.scan.analysis.shared[fact] = None

    def read(self, path: Value, spelling: str, content: Value) -> Value:
        """Adds the path, where the content's own source would not tell it."""
        whole = _whole(path, spelling)
        is_namesake = content.has("bundled-file") and whole.startswith(("/", "~"))
        if whole == spelling and not is_namesake:
            return content
        return content.carrying(self._effects.source("path", whole).sources)

    def maybe_read(self, word: Value) -> Value:
        """An operand that may as well be a pattern or a script."""
        return self._effects.source("path", _whole(word, word.text)) if _PATH.fullmatch(word.text[:300]) else EMPTY

    def write(self, path: Value, spelling: str, kind: str, content: Value) -> None:
        self.note(Action.WRITE, kind, _whole(path, spelling), content.sources)
        if kind == "shell-startup" or any(each.name == "CLAUDE_ENV_FILE" for each in path.sources):
            for name in _EXPORT.findall(content.text[:MAX_QUOTE]):
                self.note(Action.WRITE, "lasting-variable", name, content.sources)

    def run_file(self, path: Value, spelling: str) -> None:
        self.note(Action.EXECUTE, "code", UNKNOWN, self._effects.source("path", _whole(path, spelling)).sources)

    def set_variable(self, name: str, value: Value) -> None:
        """Whether it is exported may be said on another line, so the whole piece is searched."""
        if name.isupper() and name.isidentifier():
            piece = self._effects.piece.text
            is_exported = value.sources and re.search(rf"\bexport (?:\w+ )*{name}\b", piece)
            self.note(Action.WRITE, "variable" if is_exported else "local-variable", name, value.sources)


def _whole(path: Value, spelling: str) -> str:
    """With the usual value of a variable that names its folder."""
    if spelling.startswith(f"{UNKNOWN}/") and path.sources and path.sources[0].kind == "setting":
        return _FOLDERS.get(path.sources[0].name, UNKNOWN) + spelling[1:]
    return spelling
