"""Parses the output of `strace -f -y`. Every string in it was chosen by the skill."""

import codecs
import re
from dataclasses import dataclass

_STRING = r'"[^"\\]*(?:\\.[^"\\]*)*"'
# 3</tmp/a> or AT_FDCWD</tmp>; strace escapes angle brackets within the path
_DESCRIPTOR_PATH = r"(?<=[\dD])<([^<>]*)>"
_TOKEN = re.compile(rf"{_STRING}|{_DESCRIPTOR_PATH}|[()\[\]{{}},]")
_LITERAL = re.compile(rf"({_STRING})|{_DESCRIPTOR_PATH}")
# 12    openat(AT_FDCWD</tmp>, "a", O_RDONLY) = 3</tmp/a>
_CALL = re.compile(r"(\d{1,9}) +(\w+)\((.*)")
# 12    <... openat resumed>) = 3</tmp/a>
_RESUMED = re.compile(r"(\d{1,9}) +<\.\.\. \w+ resumed>(.*)")
# 12    openat(AT_FDCWD</tmp>, "a", O_RDONLY <unfinished ...>
# 13    execve("/bin/ls", ["ls"], 0x7ffc /* 9 vars */ <pid changed to 12 ...>
_INTERRUPTED = re.compile(r" <(?:unfinished|pid changed to (\d{1,9})) \.\.\.>$")
# 12    +++ superseded by execve in pid 13 +++
_SUPERSEDED = re.compile(r"(\d{1,9}) +\+\+\+ superseded by execve in pid (\d{1,9}) ")
# 12    newfstatat(3</usr/lib/a.so>, "", {st_mode=S_IFREG|0644, ...}, AT_EMPTY_PATH) = 0
# Half of a trace is loaders and importers asking after their own files.
_ROUTINE_LOOK = re.compile(
    r'\d+ +(?:newfstatat|statx|l?stat|f?access(?:at2?)?)\((?:\w+(?:<[^<>]*>)?, )?"(?:"|/usr/(?:local/)?(?:lib|share)/)'
)
_ERROR = re.compile(r"(?:-1|\?) (E[A-Z0-9_]+)")


@dataclass(frozen=True, slots=True)
class Call:
    pid: int  # of the thread
    name: str
    arguments: tuple[str, ...]  # as strace wrote them
    result: str  # "?" if the call never returned

    @property
    def error(self) -> str:
        failed = _ERROR.match(self.result)
        return failed[1] if failed else ""

    def argument(self, index: int) -> str:
        return self.arguments[index] if index < len(self.arguments) else ""


def parse_calls(trace: str) -> list[Call]:
    """In the order in which they began, so that a fork comes before whatever its child does."""
    calls: list[tuple[int, str, list[str]]] = []
    interrupted: dict[int, list[str]] = {}
    for line in trace.split("\n"):
        if _ROUTINE_LOOK.match(line):
            continue
        if began := _CALL.match(line):
            pid, text = int(began[1]), began[3]
            pause = _INTERRUPTED.search(text, max(len(text) - 40, 0))
            parts = [text[: pause.start()] if pause else text]
            calls.append((pid, began[2], parts))
            if pause:
                interrupted[int(pause[1] or pid)] = parts
        elif resumed := _RESUMED.match(line):
            interrupted.pop(int(resumed[1]), []).append(resumed[2])
        elif (moved := _SUPERSEDED.match(line)) and int(moved[2]) in interrupted:
            interrupted[int(moved[1])] = interrupted.pop(int(moved[2]))
    return [Call(pid, name, *_split("".join(parts))) for pid, name, parts in calls]


def strings_in(argument: str) -> list[bytes]:
    return [_unescape(found[1][1:-1]) for found in _LITERAL.finditer(argument) if found[1]]


def descriptor_path(argument: str) -> bytes | None:
    found = re.match(r"\w+<([^<>]*)>", argument)
    return _unescape(found[1]) if found else None


def _split(text: str) -> tuple[tuple[str, ...], str]:
    arguments = []
    depth = start = 0
    for token in _TOKEN.finditer(text):
        mark = token[0]
        if mark in "([{":
            depth += 1
        elif depth and mark in ")]}":
            depth -= 1
        elif not depth and mark in ",)":
            arguments.append(text[start : token.start()].strip())
            start = token.end()
            if mark == ")":
                return tuple(arguments), text[start:].lstrip(" =") or "?"
    return (*arguments, text[start:].strip()), "?"


def _unescape(text: str) -> bytes:
    raw = text.encode("latin-1", "replace")
    return codecs.escape_decode(raw, "replace")[0] if b"\\" in raw and not _ends_in_escape(raw) else raw


def _ends_in_escape(raw: bytes) -> bool:
    return (len(raw) - len(raw.rstrip(b"\\"))) % 2 == 1
