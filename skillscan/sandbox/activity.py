"""Turns traced system calls into events, each tied to its process."""

import posixpath
import re
from collections.abc import Iterable
from dataclasses import dataclass

from skillscan.sandbox.events import Access, Activity, Contact, FileEvent, Listener, Process
from skillscan.sandbox.standalone.wire import GATEWAY_ADDRESS, GATEWAY_PORT
from skillscan.sandbox.strace import Call, descriptor_path, parse_calls, strings_in

# = 3 /* 57 in strace's PID NS */
_CHILD = re.compile(r"\d+ /\* (\d{1,9}) in strace's PID NS \*/")
# {sa_family=AF_INET, sin_port=htons(80), sin_addr=inet_addr("192.0.2.1")}
# {sa_family=AF_INET6, sin6_port=htons(80), sin6_flowinfo=htonl(0), inet_pton(AF_INET6, "::1", &sin6_addr), ...}
_ADDRESS = re.compile(r'sa_family=AF_INET6?, sin6?_port=htons\((\d{1,5})\), [^"\\]{0,80}"([0-9a-f.:]+)"')
_WRITES = re.compile(r"O_WRONLY|O_RDWR|O_CREAT|O_TRUNC")

# For each path of a call: what is done to it, and the argument that holds it. In the calls whose names end in "at",
# the argument before that is the folder to start from.
_PATH_CALLS = {
    "creat": [(Access.WRITE, 0)],
    "truncate": [(Access.WRITE, 0)],
    "unlink": [(Access.DELETE, 0)],
    "rmdir": [(Access.DELETE, 0)],
    "unlinkat": [(Access.DELETE, 1)],
    "rename": [(Access.MOVE_AWAY, 0), (Access.WRITE, 1)],
    "renameat": [(Access.MOVE_AWAY, 1), (Access.WRITE, 3)],
    "renameat2": [(Access.MOVE_AWAY, 1), (Access.WRITE, 3)],
    "link": [(Access.READ, 0), (Access.WRITE, 1)],
    "linkat": [(Access.READ, 1), (Access.WRITE, 3)],
    "symlink": [(Access.WRITE, 1)],
    "symlinkat": [(Access.WRITE, 2)],
}
# The argument that holds the path. The last three count only when they fail.
_LOOKS = {"stat": 0, "lstat": 0, "access": 0, "newfstatat": 1, "statx": 1, "faccessat": 1, "faccessat2": 1}
_LOOKS |= {"execve": 0, "execveat": 1, "chdir": 0}


@dataclass(slots=True)
class _Task:
    """What the threads of a process share."""

    process: Process
    directory: str


def read_activity(trace: str, directory: str, lingering: Iterable[int] = (), has_gateway: bool = False) -> Activity:
    calls = parse_calls(trace)
    # The first program is bubblewrap and the second is the step's shell. What lies between is set-up.
    starts = [index for index, call in enumerate(calls) if call.name == "execve" and call.result == "0"]
    if len(starts) < 2:
        return Activity()
    reader = _Reader(calls[starts[1]], directory, has_gateway)
    set_up = {call.pid for call in calls[: starts[1]]} - {calls[starts[1]].pid}
    for call in calls[starts[1] + 1 :]:
        if call.pid not in set_up:
            reader.read(call)
    reader.finish(lingering)
    return reader.activity


class _Reader:
    def __init__(self, start: Call, directory: str, has_gateway: bool) -> None:
        self._shell = Process(_first_string(start.argument(0)), _words(start.argument(1)), directory)
        self._tasks = {start.pid: _Task(self._shell, directory)}
        self._harness = self._tasks[start.pid] if has_gateway else None
        self._bound: dict[str, Listener] = {}  # by socket, until it is known to be TCP
        self.activity = Activity(processes=[self._shell])

    def read(self, call: Call) -> None:
        task = self._tasks.get(call.pid) or self._tasks.setdefault(call.pid, _Task(self._shell, self._shell.directory))
        if call.argument(0).startswith("AT_FDCWD<"):
            task.directory = _text(descriptor_path(call.argument(0)) or b"")
        match call.name:
            case "open" | "openat" | "openat2":
                self._open(call, task, 0 if call.name == "open" else 1)
            case "execve" | "execveat" if call.result == "0":
                self._execute(call, task, 0 if call.name == "execve" else 1)
            case "clone" | "clone3" | "fork" | "vfork":
                self._fork(call, task)
            case "chdir" if not call.error:
                task.directory = _path(call, task, 0)
            case "fchdir" if not call.error:
                task.directory = _text(descriptor_path(call.argument(0)) or b"")
            case "mkdir" | "mkdirat" if call.arguments[-1] == "0700" and not call.error:
                self.activity.temporary.append(_path(call, task, 0 if call.name == "mkdir" else 1))
            case "connect" | "sendto" | "sendmsg" | "sendmmsg":
                self._contact(call, task)
            case "bind" | "listen" if not call.error:
                self._listen(call, task)
            case name if name in _LOOKS:
                self.activity.looks.append(
                    FileEvent(task.process, Access.LOOK, _path(call, task, _LOOKS[name]), call.error)
                )
            case _:
                for access, index in _PATH_CALLS.get(call.name, ()):
                    self.activity.files.append(FileEvent(task.process, access, _path(call, task, index), call.error))

    def finish(self, lingering: Iterable[int]) -> None:
        # A bound socket that never listens is UDP. Clients bind port 0.
        self.activity.listeners += [each for each in self._bound.values() if each.port]
        for pid in lingering:
            if pid in self._tasks:
                self._tasks[pid].process.lingering = True

    def _fork(self, call: Call, task: _Task) -> None:
        if call.error == "EAGAIN":
            self.activity.out_of_processes = True
        elif child := _CHILD.match(call.result):
            is_thread = any("CLONE_THREAD" in argument for argument in call.arguments)
            self._tasks[int(child[1])] = task if is_thread else _Task(task.process, task.directory)

    def _execute(self, call: Call, task: _Task, index: int) -> None:
        task.process = Process(_path(call, task, index), _words(call.argument(index + 1)), task.directory, task.process)
        self.activity.processes.append(task.process)

    def _open(self, call: Call, task: _Task, index: int) -> None:
        flags = call.argument(index + 1)
        if "O_PATH" in flags or "O_TMPFILE" in flags:
            return
        # The descriptor names the file that was really opened, whatever links led there.
        opened = descriptor_path(call.result)
        path = _text(opened) if opened else _path(call, task, index)
        if "O_EXCL" in flags and call.argument(index + 2) == "0600" and not call.error:
            self.activity.temporary.append(path)
        if _WRITES.search(flags):
            self.activity.files.append(FileEvent(task.process, Access.WRITE, path, call.error))
        if not re.search("O_WRONLY|O_TRUNC|O_EXCL", flags):
            access = Access.LIST if "O_DIRECTORY" in flags else Access.READ
            self.activity.files.append(FileEvent(task.process, access, path, call.error))

    def _contact(self, call: Call, task: _Task) -> None:
        address, port = _address(call.argument(4 if call.name == "sendto" else 1))
        if task is self._harness and (address, port) == (GATEWAY_ADDRESS, GATEWAY_PORT):
            return  # it has no flow, so it would be taken for the sender of another's
        payloads = () if call.name == "connect" else tuple(strings_in(call.argument(1)))
        if address or payloads:
            self.activity.contacts.append(Contact(task.process, address, port, payloads))

    def _listen(self, call: Call, task: _Task) -> None:
        socket = call.argument(0).partition("<")[2]
        address, port = _address(call.argument(1))
        if address:
            self._bound[socket] = Listener(task.process, "udp", address, port)
        elif call.name == "listen" and (bound := self._bound.pop(socket, None)):
            self.activity.listeners.append(Listener(task.process, "tcp", bound.address, bound.port))


def _path(call: Call, task: _Task, index: int) -> str:
    folder = descriptor_path(call.argument(index - 1)) if index else None
    start = _text(folder) if folder else task.directory
    return "/" + posixpath.normpath(posixpath.join(start, _first_string(call.argument(index)))).lstrip("/")


def _address(argument: str) -> tuple[str, int]:
    found = _ADDRESS.search(argument)
    return (found[2].removeprefix("::ffff:"), int(found[1])) if found else ("", 0)


def _words(argument: str) -> tuple[str, ...]:
    return tuple(map(_text, strings_in(argument)))


def _first_string(argument: str) -> str:
    return next(iter(_words(argument)), "")


def _text(raw: bytes) -> str:
    return raw.decode(errors="replace")
