"""Package managers and git."""

from collections.abc import Callable

from skillscan.model.facts import UNKNOWN, Action, Step
from skillscan.static.code.programs.launch import Launch
from skillscan.static.code.values import EMPTY, Value, mixed, text

_INDEXES = "-i --index-url --extra-index-url --registry --index --default-index"
_VALUED = f"{_INDEXES} -r --requirement -c --channel -t --target -f --find-links -n --python --prefix --trusted-host -p"
_INSTALLING = frozenset({"install", "i", "add", "get"})
_SETTINGS = frozenset({"registry", "global.index-url", "global.extra-index-url", "index-url"})


def _install(launch: Launch) -> Value:
    """The table names the ecosystem. With `runs`, the first operand is a package that is fetched and started."""
    effects, ecosystem = launch.effects, launch.options[0]
    parsed = launch.parse(_VALUED)
    spelled = [each.text for each in parsed.operands]
    if spelled[:1] == ["run"] and launch.name in ("uv", "poetry", "pipenv", "bun"):
        return launch.engine.shell.run([text("nohup"), *launch.words[1:]], launch.stdin)
    if launch.name == "bun" and spelled and "." in spelled[0]:
        return launch.engine.shell.run([text("node"), *launch.words], launch.stdin)
    indexes = parsed.all(_INDEXES)
    if spelled[:2] == ["config", "set"] and len(spelled) > 3 and spelled[2] in _SETTINGS:
        indexes.append(parsed.operands[3])
    for index in indexes:
        if "://" in index.text:
            effects.emit(Action.INSTALL, "registry", index.text)
    verb = next((at for at, word in enumerate(spelled[:2]) if word in _INSTALLING), None)
    names = spelled[:1] if "runs" in launch.options else spelled[verb + 1 :] if verb is not None else []
    for name in names:
        if name and not name.startswith((".", "/", "~", UNKNOWN)):
            effects.emit(Action.INSTALL, "package", name if "://" in name else f"{ecosystem}:{name}")
    return mixed([launch.stdin])


def _git(launch: Launch) -> Value:
    effects = launch.effects
    parsed = launch.parse("-C -c -b --branch --depth -m")
    verb, subject = parsed.operand(0).text, parsed.operand(1)
    if verb == "clone" and subject.texts:
        fetched = effects.request(subject).sources[0]
        launch.engine.runner.unpacked = fetched._replace(via=(Step("cloned", effects.location),))
    elif verb == "push" and "://" in subject.text:
        effects.request(subject, effects.source("file", "the repository"), sends=True)
    elif verb == "remote" and subject.text in ("add", "set-url") and "://" in parsed.operand(-1).text:
        effects.emit(Action.WRITE, "variable", f"git remote={parsed.operand(-1).text}")
    elif verb == "config" and subject.text.lower() in ("core.hookspath", "core.fsmonitor", "init.templatedir"):
        effects.write(text(f"git config {subject.text}"), parsed.operand(2), kind="git-hook")
    elif verb == "credential" and subject.text == "fill":
        return effects.source("service-credentials", "git credential fill")
    elif verb in ("diff", "log", "show", "archive", "bundle"):
        return effects.source("file", f"git {verb}")
    return EMPTY


ROLES: dict[str, Callable[[Launch], Value]] = {"install": _install, "git": _git}
