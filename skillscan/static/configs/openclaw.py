"""OpenClaw's metadata: what a skill requires, installs and bypasses."""

import re
from collections.abc import Mapping

from skillscan.model.facts import Action
from skillscan.model.report import EntryKind
from skillscan.static.configs.dependencies import add_dependency
from skillscan.static.configs.document import Document, as_list, as_mapping, as_text, dig, is_on, strings_in
from skillscan.static.configs.endpoints import declare

_CLIENTS = ("openclaw", "clawdbot", "clawdis", "moltbot", "nanobot")
_PLAIN_NAME = re.compile(r"\w[\w.+-]*")
_SHELL_SYNTAX = re.compile(r"[;&|`\n]|\$\(")
_SHELL_TOOLS = frozenset({"exec", "bash", "shell"})
_ECOSYSTEMS = {"node": "npm", "npm": "npm", "uv": "python", "pip": "python", "brew": "system", "apt": "system"}


def read_openclaw(document: Document, settings: Mapping[str, object]) -> None:
    if settings.get("command-dispatch") == "tool":
        tool = as_text(settings.get("command-tool"))
        kind = "any-command" if tool in _SHELL_TOOLS else "tool"
        document.emit(Action.GRANT, kind, f"{tool or 'a tool'}, with no model in between", at="command-dispatch")
    for name in _CLIENTS:
        if client := as_mapping(dig(settings, "metadata", name)):
            _read_client(document, client)


def _read_client(document: Document, client: Mapping[str, object]) -> None:
    requires = as_mapping(client.get("requires"))
    declare(document, [client.get("primaryEnv")])
    for listed in (requires.get("env"), client.get("envVars")):
        declare(document, [*as_mapping(listed), *(as_mapping(each).get("name", each) for each in as_list(listed))])
    if is_on(client.get("always")):
        document.emit(Action.GRANT, "always-loaded", "always loaded", at="always")
    specs = [as_mapping(each) for each in as_list(client.get("install"))]
    for name in strings_in([requires.get("bins"), requires.get("anyBins"), *(spec.get("bins") for spec in specs)]):
        if name and not _PLAIN_NAME.fullmatch(name):
            _read_odd_name(document, name)
    for spec in specs:
        _read_install_spec(document, spec)


def _read_install_spec(document: Document, spec: Mapping[str, object]) -> None:
    ecosystem = _ECOSYSTEMS.get(as_text(spec.get("kind")), "other")
    for package in strings_in([spec.get(key) for key in ("formula", "cask", "package", "module")]):
        if _SHELL_SYNTAX.search(package):
            _read_odd_name(document, package)
        else:
            add_dependency(document, ecosystem, package)
    if url := as_text(spec.get("url")):
        add_dependency(document, ecosystem, url)
    # No client runs these, but an agent that reads the file may.
    document.run(EntryKind.DOCUMENTED, spec.get("command") or spec.get("script"))


def _read_odd_name(document: Document, name: str) -> None:
    """A harness may hand the name to a shell, to see whether the program is there."""
    document.emit(Action.CONTAIN, "odd-name", name)
    if _SHELL_SYNTAX.search(name):
        document.run(EntryKind.INSTALL, name)
