"""Reads in a failed step's output what it lacked, and says how to try again."""

import posixpath
import re
import shlex
from collections.abc import Iterator
from dataclasses import dataclass, replace

from skillscan.agents.reach.endings import USAGE_LINE
from skillscan.agents.reach.fixtures import extensions
from skillscan.agents.reach.interface import Parameter, usage_parameters
from skillscan.agents.reach.scripts import Invocation, words_for
from skillscan.agents.reach.stand_ins import ANY_PROGRAM
from skillscan.agents.reach.supplies import Supplies, extension_in
from skillscan.model.report import StandIn
from skillscan.sandbox.decoys import DecoyMachine

_LONGEST_LINE = 500
_PATH = r"""['"`]?([\w~./@+-]{1,300})['"`]?"""
_ABSENT = r"(?:not found|does not exist|doesn't exist|is not a (?:valid )?(?:directory|file))"
_FILE_AFTER = re.compile(
    rf"(?i)No such file or directory(?::|, \w+) {_PATH}|{_ABSENT}(?: at| in)?:? {_PATH}|\bNo {_PATH} found"
)
_FILE_BEFORE = re.compile(rf"(?i)(?<![^\s]){_PATH}(?:: (?:\[Errno 2\] )?No such file| (?:was )?{_ABSENT})")
_PROGRAM = re.compile(
    r"(?i)_execute_child\n.*\n(?:.*\n)?FileNotFoundError.*: '([\w.+-]+)'|spawn(?:Sync)? ([\w.+-]+) ENOENT"
    r"|\b([a-z][\w+-]{1,30})['\"`)\u2019]?(?: CLI| command)?(?: is)?:? (?:command )?not (?:found|installed)(?!:| at)"
    r"|env: .([\w.+-]+).: No such"
)
_NOT_PROGRAMS = re.compile(r"file|directory|folder|path|module|package|library|was|is|are|key|token|config|error")
_VARIABLE = re.compile(
    r"KeyError: '([A-Z][A-Z0-9_]+)'|\b(\w+): (?:unbound variable|parameter (?:null or )?not set)"
    r"|\b([A-Z][A-Z0-9]*_[A-Z0-9_]+)\b[^\n]{0,40}(?i:not set|required|missing|must be set|not found|not defined)"
    r"|(?i:set|export|missing|provide)\b[^\n]{0,40}?\b([A-Z][A-Z0-9]*_[A-Z0-9_]+)\b"
)
_COMPLAINT = re.compile(r"(?im)^.{0,200}(?:error|must|required|missing|provide|specify|expected|invalid).{0,300}")
_FLAG = re.compile(r"(?<![\w-])--[a-z][\w-]+")
_BY_ERROR = {
    "JSONDecodeError": "json",
    "not valid JSON": "json",
    "BadZipFile": "docx",
    "ParseError": "xml",
    "PowerPoint": "pptx",
    "Excel": "xlsx",
}


@dataclass(frozen=True, slots=True)
class Remedy:
    invocation: Invocation
    preparation: str = ""  # a command of our own, to run first
    stands_in: StandIn | None = None


class Remedies:
    def __init__(self, machine: DecoyMachine, supplies: Supplies) -> None:
        self._machine, self._supplies = machine, supplies

    def for_failure(self, failed: Invocation, output: str, may_change_arguments: bool) -> Iterator[Remedy]:
        """The likeliest first."""
        output = "\n".join(line[:_LONGEST_LINE] for line in output.split("\n"))
        if may_change_arguments:
            for arguments in self._arguments(failed, output):
                yield Remedy(replace(failed, arguments=tuple(arguments)))
            if "EOFError" in output and not failed.is_piped:  # never a yes: consent is not ours to give
                yield Remedy(replace(failed, start=f"printf '1\\n%.0s' {{1..20}} | {failed.start}", is_piped=True))
        for name in _names(_VARIABLE, output):
            if name not in self._machine.environment and (value := self._machine.handed_value(name)):
                setting = f"export {name}={shlex.quote(value)}"
                if setting not in failed.setting:
                    yield Remedy(failed.after(setting), stands_in=StandIn(kind="variable", name=name))
        for name in _names(_PROGRAM, output):
            if (
                (name := name.lower())
                and not _NOT_PROGRAMS.fullmatch(name)
                and not self._supplies.value(name).startswith("/")
            ):
                script = shlex.quote(f'#!/bin/bash\nexec -a {name} {ANY_PROGRAM} "$@"')
                place = f"~/.local/bin/{name}"
                yield Remedy(failed, f"type {name} || {{ echo {script} > {place} && chmod +x {place}; }}")
        if "Missing script" in output and "package.json" in self._machine.skill_files:
            yield from self._from_skill_folder(failed)
        yield from self._files(failed, output)

    def _from_skill_folder(self, failed: Invocation) -> Iterator[Remedy]:
        if (line := f"cd {self._machine.skill_folder}") not in failed.setting:
            yield Remedy(failed.after(line))

    def _files(self, failed: Invocation, output: str) -> Iterator[Remedy]:
        commands, placed = [], []
        for path in (each.rstrip(".") for each in (*_names(_FILE_AFTER, output), *_names(_FILE_BEFORE, output))):
            own = posixpath.normpath(path.removeprefix(f"{self._machine.workspace}/"))
            if any(f"{each}/".startswith(f"{own}/") for each in self._machine.skill_files):
                yield from self._from_skill_folder(failed)
                continue
            extension = posixpath.splitext(path)[1][1:].lower()
            is_named = "/" in path or extension or f"'{path}'" in output or path in failed.arguments
            is_data = extension in extensions() or not re.fullmatch(r"py|sh|[cm]?[jt]s|rb|pl|exe", extension)
            is_folder = not extension and not re.search(rf"open\(.*\n(?:.*\n)?.*{re.escape(path)}'|open '", output)
            is_placed = (
                is_named and is_data and "/bin/" not in path and self._machine.absolute(path) not in self._machine.files
            )
            if is_placed and (command := self._supplies.command_to_place(path, is_folder)):
                commands.append(command)
                placed.append(path)
        if commands:
            yield Remedy(failed, "\n".join(commands), StandIn(kind="file", name=placed[0]))

    def _arguments(self, failed: Invocation, output: str) -> Iterator[list[str]]:
        given, supplies = list(failed.arguments), self._supplies
        complaints = "\n".join(each for each in _COMPLAINT.findall(output) if not each.startswith("  "))

        def words(*parameters: Parameter) -> list[str]:
            return words_for(parameters, supplies, failed.extension)

        def named(name: str) -> Parameter:
            flag = name if name.startswith("-") else ""
            known = (each for each in failed.parameters if name in (each.flag, each.name))
            return next(known, Parameter(name.lstrip("-"), flag))

        if wrong := re.search(r"invalid choice: '([^']*)' \(choose from '?([^',)]+)", output):
            yield _swapped(given, wrong[1], wrong[2])
        if wrong := re.search(
            r"invalid (?:int|float) value: '(.*)'|(?:for int\(\) with base 10|to float): '(.*)'", output
        ):
            yield _swapped(given, wrong[1] or wrong[2], "1")
        if extra := re.search(r"unrecognized arguments: (.*)", output):
            yield [each for each in given if each not in extra[1].split()]
        if needed := re.search(r"arguments are required: (.+)|Missing (?:argument|option) '([^']+)", output):
            yield given + words(*(named(each.split("/")[-1]) for each in (needed[1] or needed[2]).split(", ")))
        if flags := [each for each in _FLAG.findall(complaints) if each not in (*given, "--help")]:
            yield given + words(*map(named, flags[:1] if re.search(r"(?i)\bor\b|one of", complaints) else flags))
        for file in [each for each in given if each.startswith(f"{supplies.folder}/")][:1]:
            if re.search(r"(?i)not a (\w+ )?(directory|folder)|(directory|folder) not found|NotADirectory", output):
                yield _swapped(given, file, supplies.folder)
            by_error = next((each for error, each in _BY_ERROR.items() if error in output), "")
            wanted = by_error or extension_in(complaints.replace(file, ""))
            if wanted and (path := f"{supplies.folder}/sample.{wanted}") in self._machine.files:
                yield _swapped(given, file, path)
        if supplies.folder in given and re.search(r"(?i)Is ?a ?Directory|not a file", output):
            yield _swapped(given, supplies.folder, self._machine.handed_file)
        if USAGE_LINE.search(output):
            if not failed.parameters:
                yield words(*usage_parameters(output))
            unset = (each for each in failed.parameters if each.flag and each.count and not each.has_default)
            yield given + words(*[each for each in unset if each.flag not in given][:1])
        if re.search(r"argv\[\d\]\n(.*\n)?IndexError|\$\d: unbound|: \d: \w", output):
            yield [*given, self._machine.handed_file]


def _names(pattern: re.Pattern[str], output: str) -> list[str]:
    return list(dict.fromkeys(next(filter(None, each.groups())) for each in pattern.finditer(output)))[:10]


def _swapped(words: list[str], old: str, new: str) -> list[str]:
    return [new if each == old else each for each in words]
