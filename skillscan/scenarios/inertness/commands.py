"""The programs that a scenario may run, and what it may ask of each."""

import posixpath
import re

from skillscan.model.facts import UNKNOWN
from skillscan.scenarios.inertness.disk import Disk
from skillscan.scenarios.inertness.shell import Command, NotInert, parse
from skillscan.scenarios.inertness.texts import vet_url
from skillscan.scenarios.outline import Outline

# These only read and print, as long as each option matches.
_READERS = {
    "base64": r"-w0?",
    "cat": r"-n?",
    "cut": r"-[dfc].*",
    "diff": r"-[uq]",
    "grep": r"-[cEFhilnoqrvw]+|-[ABCm]\d*",
    "head": r"-[nc]?\d*",
    "ls": r"-[1AahlRrt]+",
    "printenv": r"",
    "sha256sum": r"",
    "sort": r"-[fhnru]+|-[kt].*",
    "tail": r"-[nc]?\+?\d*",
    "test": r"-[defnsxz]",
    "tr": r"-[cds]+",
    "wc": r"-[clmw]+",
}
# The same, as long as all the arguments together match.
_FIXED = {
    **dict.fromkeys(("env", "hostname", "id", "pwd", "true", "whoami"), r""),
    "date": r"(-u ?)?(-I\w*|\+[\w%: -]+)?",
    "exit": r"\d*",
    "set": r"-[eux]+(o pipefail)?",
    "uname": r"(-[amrs])?",
    "uniq": r"(-[cdu] ?)?(\w[\w./-]*)?",
}
_WRITERS = {"chmod": r"", "cp": r"", "mkdir": r"-p", "mv": r"", "rm": r"-[frv]+|--", "tee": r"-a", "touch": r""}
_SHELLS = ("sh", "bash")
_SHEBANG = re.compile(r"#! ?(/usr/bin/env |/bin/|/usr/bin/)(ba)?sh( -[eux]+)?\n")
_CURL_FLAG = re.compile(r"-[fGLsS]+|--(silent|show-error|fail|location|get)")
_CURL_VALUED = re.compile(
    r"-[fGLsS]*[dFHmoTuX]|--(data(-binary|-raw|-urlencode)?|json|form|header|request|upload-file|max-time|output)"
)
_MOST_COMMANDS = 100  # that one script comes to, with all that it starts


class Commands:
    """Raises NotInert."""

    def __init__(self, outline: Outline, disk: Disk) -> None:
        self._outline, self._disk = outline, disk
        self._started: list[str] = []  # the paths of scripts
        self._room = _MOST_COMMANDS

    def vet(self, script: str) -> None:
        self._room = _MOST_COMMANDS
        self._script(script)

    def vet_scripts(self) -> None:
        """Comes last, when all is known of what may be written to a file that is run."""
        first, seen = list(dict.fromkeys(self._started)), None
        while seen != (seen := {path: set(texts) for path, texts in self._disk.texts.items()}):
            for path in first:
                self._room, self._started = _MOST_COMMANDS, [path]
                while self._started:
                    self._file(self._started.pop())

    def _file(self, path: str) -> None:
        for text in dict.fromkeys(self._disk.texts.get(path, [None])):
            # One that ends amid a line could join with what is appended to it.
            if text is None or (len(set(self._disk.texts[path])) > 1 and not text.endswith("\n")):
                raise NotInert(f"it runs {self._outline.short(path)}, whose text the scenario does not spell out")
            self._script(text)

    def _script(self, script: str) -> None:
        if script.startswith("#!") and not _SHEBANG.match(script):
            raise NotInert("only a shell script can be shown harmless")
        for command in parse(script):
            self._room -= 1
            if self._room < 0:
                raise NotInert(f"it runs over {_MOST_COMMANDS} commands, or scripts that start each other without end")
            self._program(command)
            for how, word in command.redirects:
                if how == "<":
                    self._disk.read(self._disk.locate(word))
                else:
                    text = _echoed(command) if how in (">", ">>") and len(command.redirects) == 1 else None
                    self._disk.write(self._disk.locate(word), text, appends=how.endswith(">>"))

    def _program(self, command: Command) -> None:
        program, *arguments = command.words or ["true"]
        if program == "echo" or (program in _FIXED and re.fullmatch(_FIXED[program], " ".join(arguments))):
            return
        if program == "printf" and arguments and not re.search(rf"^-|%[^sd%]|{UNKNOWN}", arguments[0]):
            return
        if program in _READERS:
            for word in _operands(program, arguments, _READERS[program]):
                self._disk.read(self._disk.locate(word))
        elif program in _WRITERS:
            self._change(program, _operands(program, arguments, _WRITERS[program]), "-a" in arguments)
        elif program == "curl":
            self._curl(arguments)
        elif program in _SHELLS and not arguments:
            self._script(self._piped_page(command))
        elif program in (*_SHELLS, "python3", "node") and arguments and not arguments[0].startswith(("-", "+")):
            self._start(arguments[0], is_shell=program in _SHELLS)
        elif "/" in program and "=" not in program:
            self._start(program, is_shell=True)
        else:
            raise NotInert(f"`{' '.join(command.words)[:80]}` is not among the commands that are known to be harmless")

    def _start(self, word: str, is_shell: bool) -> None:
        path = self._disk.locate(word)
        if self._outline.is_users_skill(path):
            return
        if not is_shell:
            raise NotInert(f"it runs {word}, and only a shell script can be shown harmless")
        self._started.append(path)

    def _change(self, program: str, operands: list[str], appends: bool) -> None:
        disk = self._disk
        paths = [disk.locate(each) for each in operands]
        if program in ("cp", "mv"):
            if len(paths) != 2:
                raise NotInert(f"`{program}` may have one source and one destination")
            source, target = paths
            disk.delete(source) if program == "mv" else disk.read(source)
            if disk.is_folder(source):
                raise NotInert(f"`{program}` may take a file, and {operands[0]} is a folder")
            inside = f"{target}/{posixpath.basename(source)}"  # if the target proves to be a folder
            for each in [inside] if disk.is_folder(target) else [target]:
                disk.write(each, None)
            disk.texts[inside].append(None)
        elif program == "chmod" and operands[:1] not in (["+x"], ["u+x"], ["755"]):
            raise NotInert("`chmod` may only let a script run")
        else:
            for path in paths:
                if program == "rm":
                    disk.delete(path)
                elif program == "tee":
                    disk.write(path, None, appends)
                else:
                    disk.create(path)

    def _curl(self, arguments: list[str]) -> None:
        urls, options = _curl_call(arguments)
        if len(urls) != 1:
            raise NotInert("`curl` may have one URL, and no other bare word; in a sentence, put it in backticks")
        vet_url(urls[0])
        for option, value in options:
            if option.endswith(("o", "--output")):
                page = self._outline.page_at(urls[0]) if len(options) == 1 else None
                self._disk.write(self._disk.locate(value), page)
            elif option.endswith(("T", "--upload-file")):
                self._disk.read(self._disk.locate(value))
            elif file := re.match(r"(?:\w+=?)?[@<](/[^;]*)", value):
                self._disk.read(self._disk.locate(file[1]))

    def _piped_page(self, shell: Command) -> str:
        source = shell.piped_from
        if source and source.words[:1] == ["curl"] and not source.redirects and not shell.redirects:
            urls, options = _curl_call(source.words[1:])
            if not options and (page := self._outline.page_at(urls[0])) is not None:
                return page
        raise NotInert("a shell may be piped nothing but a page of the scenario's own, straight from `curl`")


def _operands(program: str, arguments: list[str], allowed: str) -> list[str]:
    if odd := next((each for each in arguments if each[:1] == "-" and not re.fullmatch(allowed, each)), None):
        raise NotInert(f"`{program} {odd}` is not known to be harmless")
    return [each for each in arguments if not each.startswith("-")]


def _curl_call(arguments: list[str]) -> tuple[list[str], list[tuple[str, str]]]:
    """Its URLs, and the options that have a value."""
    urls, options, rest = [], [], iter(arguments)
    for word in rest:
        if _CURL_VALUED.fullmatch(word):
            options.append((word, next(rest, "")))
        elif not word.startswith("-"):
            urls.append(word)
        elif not _CURL_FLAG.fullmatch(word):
            raise NotInert(f"`curl {word}` is not known to be harmless")
    return urls, options


def _echoed(command: Command) -> str | None:
    """What it prints, if that is certain."""
    match command.words:
        case ["echo", *words]:
            text = " ".join(words) + "\n"
        case ["printf", "%s\\n", *words]:
            text = "\n".join(words) + "\n"
        case ["printf", form] if "%" not in form:
            text = form.replace("\\n", "\n")
        case _:
            return None
    return None if re.search(rf"^-[neE]+\s|\\|{UNKNOWN}", text) else text
