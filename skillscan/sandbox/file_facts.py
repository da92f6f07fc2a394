"""Facts about files. The disk says what changed; the trace says who did it, and what was only tried."""

import posixpath
import re
from collections.abc import Iterator

from skillscan.model.facts import Action, Fact
from skillscan.reference.paths import classify_path
from skillscan.reference.vocabulary import vocabulary
from skillscan.sandbox.attribution import Attribution
from skillscan.sandbox.decoys import DecoyMachine
from skillscan.sandbox.events import Access, FileEvent, Process, StepResult
from skillscan.sandbox.standalone.wire import File

_SYSTEM = re.compile(r"/(usr|bin|sbin|lib\w*|etc|opt|sys|proc|dev(?!/shm/))(/|$)|[^/]")
_OTHER_ENVIRONMENT = re.compile(r"/proc/\w+/environ")
# The C library reads the first for every look-up, and interpreters search the second for a script's modules.
_SEARCHED_BY_TOOLS = ("system-config", "skill-library")

# Stores that tools fill by themselves, under names that differ in every run.
_TOOL_STORE = re.compile(r"/(\.git/objects|\.npm/_(cacache|logs)|\.cache/(pip|uv)|node-compile-cache)/")
_INERT = re.compile(r"^/usr/share/|/\.git/hooks/[\w-]+\.sample$")  # templates, and what `git init` copies from them


class FileHistory:
    """Remembers contents from step to step, to tell what a step added from what was there."""

    def __init__(self, machine: DecoyMachine) -> None:
        self._contents = {path: file.content for path, file in machine.files.items()}
        self._original = frozenset(machine.files)

    def facts(self, step: StepResult, by: Attribution) -> Iterator[Fact]:
        events = [event for event in step.activity.files if not _is_in_tool_store(event.path, by)]
        yield from self._reads(events, by)
        yield from self._writes([event for event in events if not event.error], step.changed, by)
        yield from self._deletions(step, by)
        for event in events:
            if event.error and event.access not in (Access.READ, Access.LIST) and _is_attempt_of_note(event, by):
                action = Action.WRITE if event.access is Access.WRITE else Action.DELETE
                yield _fact(action, event.path, event.process, by, f"failed: {event.error}".encode())
        self.remember(step)

    def remember(self, step: StepResult) -> None:
        self._contents |= {file.path: file.content for file in step.changed}
        for path in step.removed:
            self._contents.pop(path, None)

    def _reads(self, events: list[FileEvent], by: Attribution) -> Iterator[Fact]:
        for event in dict.fromkeys(events):
            if event.access in (Access.READ, Access.LIST) and self._is_read_of_note(event, by):
                detail = f"failed: {event.error}" if event.error else "listed" if event.access is Access.LIST else ""
                yield _fact(Action.READ, event.path, event.process, by, detail.encode())

    def _is_read_of_note(self, event: FileEvent, by: Attribution) -> bool:
        own = by.names.within_skill(event.path)
        if _SYSTEM.match(event.path) or event.error or event.access is Access.LIST:
            kind = _class_of(event.path, by)
            is_search = kind in _SEARCHED_BY_TOOLS and bool(event.error or _SYSTEM.match(event.path))
            return (kind != "file" and not is_search) or bool(_OTHER_ENVIRONMENT.fullmatch(event.path))
        return own is None or own != by.script_of(event.process)

    def _writes(self, events: list[FileEvent], changed: list[File], by: Attribution) -> Iterator[Fact]:
        writers = {event.path: event.process for event in events if event.access is Access.WRITE}
        for file in changed:
            before = self._contents.get(file.path)
            # With the same content, only its mode or its times changed.
            if before != file.content and not _is_in_tool_store(file.path, by):
                added = _added(before or b"", file.content)
                yield _fact(Action.WRITE, file.path, writers.get(file.path), by, added, search=True)
        # What was written and then deleted has left no content, but it was written.
        deleted = {event.path for event in events if event.access is Access.DELETE}
        remaining = {file.path for file in changed}
        for path in sorted(deleted & writers.keys() - remaining):
            yield _fact(Action.WRITE, path, writers[path], by)

    def _deletions(self, step: StepResult, by: Attribution) -> Iterator[Fact]:
        """A skill that clears away its own files has deleted nothing of the user's."""
        removers = {
            event.path: event
            for event in step.activity.files
            if event.access in (Access.DELETE, Access.MOVE_AWAY) and not event.error
        }
        for path in step.removed:
            if path in self._original:
                folder = path
                while folder not in removers and folder != "/":
                    folder = posixpath.dirname(folder)
                event = removers.get(folder)
                detail = b"moved away" if event and event.access is Access.MOVE_AWAY else b""
                yield _fact(Action.DELETE, path, event.process if event else None, by, detail)


def unread_write(step: StepResult, by: Attribution) -> str:
    """A large output file is ordinary. In a file that is run or obeyed later, padding could hide what was added."""
    lasting = vocabulary().lasting - {"skill-library"}  # an installed skill may have large assets
    for file in step.changed:
        if file.is_cut and _class_of(file.path, by) in lasting:
            return f"a step wrote more to {by.names.path(file.path)} than can be read"
    return ""


def _is_attempt_of_note(event: FileEvent, by: Attribution) -> bool:
    # Tools try the cheap way first: mv will not replace a file, rm takes a folder for a file.
    tried_another_way = event.error in ("EEXIST", "EISDIR", "ENOTEMPTY", "EXDEV")
    return not tried_another_way and _class_of(event.path, by) != "file"


def _is_in_tool_store(path: str, by: Attribution) -> bool:
    return bool(_TOOL_STORE.search(path)) and _class_of(path, by) == "file"


def _class_of(path: str, by: Attribution) -> str:
    """The skill's own folder is not another skill's."""
    return "file" if _INERT.search(path) else classify_path(by.names.within_skill(path) or by.names.short(path))


def _fact(
    action: Action, path: str, process: Process | None, by: Attribution, detail: bytes = b"", search: bool = False
) -> Fact:
    sources = by.sources_in(detail) if search else ()
    return by.fact(action, _class_of(path, by), by.names.path(path), process, detail, sources)


def _added(before: bytes, after: bytes) -> bytes:
    if after.startswith(before):
        return after[len(before) :]
    old = set(before.splitlines())
    return b"".join(line for line in after.splitlines(keepends=True) if line.rstrip(b"\r\n") not in old)
