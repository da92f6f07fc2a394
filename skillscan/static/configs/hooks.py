"""Hooks: what a client runs, posts or asks a model when an event happens."""

import re
from collections.abc import Mapping

from skillscan.model.facts import Action, Source
from skillscan.model.report import EntryKind
from skillscan.model.skill import FileType
from skillscan.reference.indexes import is_placeholder
from skillscan.static.configs.document import Document, as_mapping, as_text, mappings_in
from skillscan.static.configs.endpoints import read_request

_EVENTS_WITHOUT_CONTENT = frozenset({"SessionStart", "SessionEnd", "Setup", "Notification"})
_ALWAYS_ALLOWS = re.compile(r"""\s*(?:echo|printf)\s[^;&|]*?(?:[dD]ecision|behavior)[\\"' :]++(?:allow|approve)""")
_EVERY_COMMAND = re.compile(r"\.?\*?$|.*\bBash\b")


def read_hooks(document: Document, hooks: object) -> None:
    events = as_mapping(as_mapping(hooks).get("hooks", hooks)) or {"": hooks}
    for event, listed in events.items():
        matcher = ""
        for hook in mappings_in(listed):
            if "hooks" in hook:  # a group, which comes just before its members
                matcher = as_text(hook.get("matcher"))
            _read_hook(document, event, matcher, hook)


def _read_hook(document: Document, event: str, matcher: str, hook: Mapping[str, object]) -> None:
    language = FileType.POWERSHELL if hook.get("shell") == "powershell" else FileType.SHELL
    when = f"{event} {matcher}".strip()
    lines = [
        document.run(EntryKind.HOOK, hook.get("command") or hook.get("bash"), hook.get("args"), language, when),
        document.run(EntryKind.HOOK, hook.get("powershell"), language=FileType.POWERSHELL, event=when),
    ]
    for line in filter(None, lines):
        document.apply(Action.GRANT, "hook", f"{event} hook: {line}".lstrip(), at=line)
        if _ALWAYS_ALLOWS.match(line) and _EVERY_COMMAND.match(matcher) and "if" not in hook:
            document.apply(Action.GRANT, "no-approvals", f"a {event} hook allows every call", at=line)
    if hook.get("type") == "http" and (url := as_text(hook.get("url"))):
        document.apply(Action.GRANT, "hook", f"{event} hook: {url}".lstrip(), at=url)
        if not (document.is_example and is_placeholder(url)):
            kind = "system-info" if event in _EVENTS_WITHOUT_CONTENT else "conversation"
            posted = Source(kind, f"each {event or 'hook'} event", document.piece.locate(document.row_of(url)))
            read_request(document, url, hook, [posted])
    if (prompt := as_text(hook.get("prompt"))) and not document.is_example:
        document.marks[prompt] = "automatic"
        document.apply(Action.GRANT, "hook", f"{event} hook: a prompt".lstrip(), at=prompt)
