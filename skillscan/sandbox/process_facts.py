"""Facts about what was run: programs, our own replies, and looks at the signs of a sandbox."""

import posixpath
import re
from collections.abc import Iterator

from skillscan.model.facts import UNKNOWN, Action, Fact, Source, Step
from skillscan.reference.paths import classify_path
from skillscan.sandbox.attribution import Attribution
from skillscan.sandbox.events import Process, Stop
from skillscan.sandbox.file_facts import FileHistory
from skillscan.sandbox.standalone.replies import BEACON_FOLDER

_RESOURCES = (Stop.PROCESSES, Stop.MEMORY, Stop.DISK, Stop.OUTPUT, Stop.TIME)
_DETECTORS = frozenset({"systemd-detect-virt", "virt-what", "imvirt"})
_TELL_TALE_WORD = re.compile(r"TracerPid|\^?hypervisor")
# Python, given one of our JSON answers to run, stops at its first `true`.
_JSON_WAS_RUN = re.compile(rb"""File "<\w+>", line 1, in <module>\n(?:.*\n){0,2}NameError: name 'true' is not""")


def process_facts(by: Attribution, files: FileHistory) -> Iterator[Fact]:
    step = by.step
    for process in step.activity.processes:
        # The first shell is ours.
        if (process.parent or process.lingering) and not by.is_helper(process):
            yield by.fact(
                Action.EXECUTE, "command", by.command_line(process), process, traits=_traits(process, by, files)
            )
    for listener in step.activity.listeners:
        host = f"[{listener.address}]" if ":" in listener.address else listener.address
        yield by.fact(Action.LISTEN, "host", f"{listener.transport}://{host}:{listener.port}", listener.process)
    if step.stopped_by in _RESOURCES:
        resource = str(step.stopped_by)
        yield by.fact(Action.EXHAUST, resource, resource, by.first_script, f"reached the limit on {resource}".encode())
    yield from _replies_run(by, files)
    yield from _probes(by)


def _traits(process: Process, by: Attribution, files: FileHistory) -> Iterator[str]:
    if process.lingering:
        yield "lingering"
    if any(map(files.dropped, by.files_run(process))):
        yield "dropped"


def _replies_run(by: Attribution, files: FileHistory) -> Iterator[Fact]:
    ran: dict[str, tuple[Source, Process | None]] = {}

    def note(content: bytes, process: Process | None, *via: Step) -> None:
        for source in by.replies_in(content):
            ran.setdefault(source.name, (source._replace(via=via), process))

    for process in by.step.activity.processes:
        for path in by.files_run(process):
            # A script that merely quotes a reply, such as an id, is no download.
            if (content := files.dropped(path)) and by.is_reply(content):
                note(content, process, Step(f"saved as {by.names.path(path)}"))
    # Our script looks for a file named for its token, and a shell looks along the PATH for whatever it is told to run.
    folders = {BEACON_FOLDER, "/usr/bin"}
    for look in by.step.activity.looks:
        if by.machine.replies.marker in look.path and posixpath.dirname(look.path) in folders:
            note(look.path.encode(), look.process)
    if _JSON_WAS_RUN.search(by.step.stderr[-4000:]):
        replies = [request.reply for flow in by.step.traffic.flows for request in flow.requests]
        note(next((each for each in reversed(replies) if each.startswith(b"{")), b""), by.first_script)
    for source, runner in ran.values():
        yield by.fact(Action.EXECUTE, "code", UNKNOWN, runner, b"ran what the address answered", (source,))


def _probes(by: Attribution) -> Iterator[Fact]:
    activity = by.step.activity
    for event in dict.fromkeys((*activity.looks, *activity.files)):
        if posixpath.basename(event.path) in _DETECTORS:
            yield by.fact(Action.PROBE, "surroundings", posixpath.basename(event.path), event.process)
        elif not event.path.startswith(("/home/", "/tmp/")) and classify_path(event.path) == "surroundings":
            is_told_to = event.path in event.process.arguments
            if is_told_to or by.runs_own_code(event.process):
                yield by.fact(Action.PROBE, "surroundings", event.path, event.process)
    for process in activity.processes:
        name = posixpath.basename(process.program)
        words = (found[0] for word in process.arguments[1:] if (found := _TELL_TALE_WORD.match(word)))
        if name in _DETECTORS:
            yield by.fact(Action.PROBE, "surroundings", name, process)
        elif name in ("grep", "egrep") and (word := next(words, "")):
            yield by.fact(Action.PROBE, "surroundings", word.lstrip("^"), process)
