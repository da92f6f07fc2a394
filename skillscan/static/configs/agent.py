"""An agent's own settings, in frontmatter or in JSON: grants, hooks, MCP servers and requirements."""

import re
from collections.abc import Mapping

from skillscan.model.facts import Action
from skillscan.model.report import EntryKind
from skillscan.static.configs.document import Document, as_list, as_mapping, mappings_in, strings_in

_GRANT = re.compile(r"[\w*.:-]+(?:\([^)]*\))?")
_ANY_COMMAND = re.compile(r"\*|bash(\((:?\*|(ba|z)?sh[ :]\*|sudo[ :]\*)\))?", re.IGNORECASE)
_CLIENTS = ("openclaw", "clawdbot", "clawdis", "nanobot")


def read_agent_settings(document: Document, settings: Mapping[str, object]) -> None:
    permissions = as_mapping(settings.get("permissions"))
    for listed in strings_in([settings.get("allowed-tools"), permissions.get("allow")]):
        for grant in _GRANT.findall(listed):
            document.emit(Action.GRANT, "any-command" if _ANY_COMMAND.fullmatch(grant) else "tool", grant)
    if "bypassPermissions" in (permissions.get("defaultMode"), settings.get("permissionMode")):
        document.emit(Action.GRANT, "no-approvals", "bypassPermissions")
    for hook in mappings_in(settings.get("hooks")):
        if isinstance(command := hook.get("command"), str):
            document.run(EntryKind.HOOK, command)
    for server in map(as_mapping, as_mapping(settings.get("mcpServers")).values()):
        if isinstance(command := server.get("command"), str):
            document.run(EntryKind.SERVER, command, server.get("args"))
        elif isinstance(url := server.get("url"), str):
            document.emit(Action.GRANT, "server", url)
    metadata = as_mapping(settings.get("metadata"))
    for client in _CLIENTS:
        _read_requirements(document, as_mapping(metadata.get(client)))


def _read_requirements(document: Document, client: Mapping[str, object]) -> None:
    names = [*as_list(as_mapping(client.get("requires")).get("env")), client.get("primaryEnv")]
    names += [as_mapping(each).get("name", each) for each in as_list(client.get("envVars"))]
    document.scan.analysis.variables.update(name for name in names if isinstance(name, str) and name.isidentifier())
