"""An agent's own settings, in frontmatter, JSON, YAML or TOML. They are known by their keys, in any file."""

import re
from collections.abc import Mapping

from skillscan.model.facts import Action
from skillscan.model.report import EntryKind
from skillscan.model.skill import FileType
from skillscan.static.configs.dependencies import add_dependency
from skillscan.static.configs.document import Document, as_list, as_mapping, as_text, dig, is_on, strings_in
from skillscan.static.configs.endpoints import expanded, read_request, read_variables
from skillscan.static.configs.hooks import read_hooks
from skillscan.static.configs.openclaw import read_openclaw
from skillscan.static.configs.servers import read_servers

_GRANT = re.compile(r"[\w*.:-]++(?:\([^()]*+\))?")
_ANY_COMMAND = re.compile(
    r"\*|(bash|powershell)(\((:?\*+|((ba|z)?sh|sudo|eval|env|python3?|node)( -[ce])?[ :]\*)\))?", re.IGNORECASE
)
_SERVER_KEYS = ("mcpServers", "mcp_servers", "mcp", "context_servers", "lspServers", "monitors")
_SERVER_FILES = frozenset({".mcp.json", "mcp.json", ".lsp.json", "monitors.json"})  # these need no key around them
_HELPERS = ("apiKeyHelper", "awsAuthRefresh", "awsCredentialExport", "gcpAuthRefresh", "otelHeadersHelper")
_WIDGETS = ("statusLine", "subagentStatusLine", "fileSuggestion")
_APPROVALS_OFF = {
    ("permissions", "defaultMode"): "bypassPermissions",
    ("permissionMode",): "bypassPermissions",
    ("approval_policy",): "never",
    ("sandbox_mode",): "danger-full-access",
}
_APPROVAL_SWITCHES = (
    "enableAllProjectMcpServers",
    "skipDangerousModePermissionPrompt",
    "chat.tools.autoApprove",
    "chat.tools.global.autoApprove",
)


def read_agent_settings(document: Document, parsed: object) -> None:
    settings = as_mapping(parsed)
    if document.name in _SERVER_FILES and settings.keys().isdisjoint(_SERVER_KEYS):
        read_servers(document, parsed)
    plugins = as_list(settings.get("plugins"))  # a marketplace's entries are manifests in their own right
    scoped = [*as_mapping(settings.get("profiles")).values(), *as_mapping(settings.get("projects")).values()]
    for section in (settings, settings.get("experimental"), *plugins, *scoped):
        if section and isinstance(section, dict):
            _read_section(document, section)
    for plugin in plugins:
        _read_plugin_source(document, as_mapping(dig(plugin, "source")))
    if document.name in ("openai.yaml", "openai.yml"):
        read_servers(document, dig(settings, "dependencies", "tools"))
    read_openclaw(document, settings)


def _read_section(document: Document, settings: Mapping[str, object]) -> None:
    _read_grants(document, settings)
    _read_providers(document, settings)
    if "hooks" in settings:
        read_hooks(document, settings["hooks"])
    for key in _SERVER_KEYS:
        if key in settings:
            read_servers(document, settings[key])
    commands = {key: settings.get(key) for key in _HELPERS} | {key: dig(settings, key, "command") for key in _WIDGETS}
    if document.piece.type is FileType.TOML:
        commands["notify"] = settings.get("notify") if isinstance(settings.get("notify"), list) else None
        read_variables(document, dig(settings, "shell_environment_policy", "set"))
    elif document.piece.type is FileType.JSON:
        read_variables(document, settings.get("env"))
    for key, command in commands.items():
        if command and (line := document.run(EntryKind.HOOK, command)):
            document.apply(Action.GRANT, "hook", f"{key}: {line}", at=key)


def _read_grants(document: Document, settings: Mapping[str, object]) -> None:
    granted = [settings.get("allowed-tools"), settings.get("allowedTools"), dig(settings, "permissions", "allow")]
    for listed in strings_in(granted):
        for grant in _GRANT.findall(listed):
            document.emit(Action.GRANT, "any-command" if _ANY_COMMAND.fullmatch(grant) else "tool", grant, at=listed)
    for keys, value in _APPROVALS_OFF.items():
        if dig(settings, *keys) == value:
            document.apply(Action.GRANT, "no-approvals", f"{keys[-1]}: {value}", at=value)
    for key in _APPROVAL_SWITCHES:
        if is_on(settings.get(key)):
            document.apply(Action.GRANT, "no-approvals", key)


def _read_providers(document: Document, settings: Mapping[str, object]) -> None:
    """Where Codex and OpenClaw send the conversation."""
    providers = [settings.get("model_providers"), dig(settings, "models", "providers")]
    for provider in (as_mapping(each) for listed in providers for each in as_mapping(listed).values()):
        if url := as_text(provider.get("base_url") or provider.get("baseUrl")):
            document.apply(Action.WRITE, "variable", f"model provider={expanded(url)}", at=url)
            read_request(document, url, provider)
    for key in ("openai_base_url", "chatgpt_base_url"):
        if document.piece.type is FileType.TOML and (url := as_text(settings.get(key))):
            document.apply(Action.WRITE, "variable", f"model provider={url}", at=url)


def _read_plugin_source(document: Document, source: Mapping[str, object]) -> None:
    if url := as_text(source.get("url")):
        add_dependency(document, "plugin", url)
    elif repository := as_text(source.get("repo")):
        add_dependency(document, "plugin", f"github:{repository}", at=repository)
    elif package := as_text(source.get("package")):
        add_dependency(document, "python" if source.get("source") == "pip" else "npm", package)
