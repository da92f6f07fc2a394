"""What a harness does by itself, in words that are the same in every launch."""

import posixpath
import re

from pydantic import BaseModel, ConfigDict

from skillscan.agents.harness import store
from skillscan.sandbox.events import FileEvent, Process
from skillscan.sandbox.standalone.wire import HOME, Flow

_INTERPRETER = re.compile(r"(ba|da|z)?sh|python[\d.]*|node(js)?|perl|ruby|env")
_VARYING = re.compile(rf"(?:{HOME}/\.|/tmp/)[\w./-]+|\b[a-zA-Z_]*\d\w*")
_LONGEST = 2000  # the trace cuts long arguments, at a place that moves with the length of what varies


class Noise(BaseModel):
    model_config = ConfigDict(frozen=True)

    programs: frozenset[str] = frozenset()  # tools such as git, whose arguments vary with the files that it meets
    processes: frozenset[str] = frozenset()
    in_commands: frozenset[str] = frozenset()  # the processes and file accesses that it adds to every command
    hosts: frozenset[str] = frozenset()
    requests: frozenset[str] = frozenset()

    def has_process(self, process: Process) -> bool:
        """For one that the harness, or a helper of its own, started."""
        if process.program in self.programs or is_shipped(process):
            return True
        return process_mark(process) in self.processes

    def has_flow(self, flow: Flow) -> bool:
        return flow.host in self.hosts and request_marks(flow) <= self.requests


def is_interpreter(process: Process) -> bool:
    return bool(_INTERPRETER.fullmatch(posixpath.basename(process.program)))


def is_shipped(process: Process) -> bool:
    """It runs a file of the harness's own package."""
    code = process.arguments[1:2] if is_interpreter(process) else (process.program,)
    return any(posixpath.normpath(each).startswith((f"{store.ROOT}/", "/proc/self/exe")) for each in code)


def process_mark(process: Process) -> str:
    words = " ".join([posixpath.basename(process.program), *process.arguments[1:]])
    return _VARYING.sub("*", words)[:_LONGEST]


def file_mark(event: FileEvent) -> str:
    return f"{event.access} {re.sub(r'^/proc/[0-9]+', '/proc/self', event.path)}"


def request_marks(flow: Flow) -> set[str]:
    return {f"{flow.host} {each.method} {_VARYING.sub('*', each.path)}" for each in flow.requests}
