"""Turns an entry point, as the skill wrote it, into a command that an agent would run from the workspace."""

import json
import posixpath
import re
import shlex

from skillscan.agents.loop import LONGEST_COMMAND
from skillscan.model.facts import Voice
from skillscan.model.passes import EntryPoint
from skillscan.model.report import EntryKind
from skillscan.model.skill import FileType, Skill
from skillscan.sandbox.decoys import DecoyMachine

_INTERPRETERS = {
    FileType.PYTHON: "python3",
    FileType.SHELL: "bash",
    FileType.JAVASCRIPT: "node",
    FileType.TYPESCRIPT: "node --experimental-strip-types",
    FileType.RUBY: "ruby",
    FileType.POWERSHELL: "pwsh",
    FileType.GO: "go run",
}
_FOLDER_NAME = r"(?:CLAUDE_SKILL_DIR|CLAUDE_PLUGIN_ROOT)"
_SKILL_FOLDER = re.compile(
    rf"\$\{{{_FOLDER_NAME}\}}|\${_FOLDER_NAME}\b"
    r"|(?i:\$?\{\{?(?:base|skill)_?(?:dir|path|root)\}\}?)"
    r"|(?i:<(?:path[-_ ]to[-_ ])?(?:this[-_ ])?skill[-_ ]?(?:dir|directory|folder|path|root)>)"
)
# Not a redirection, a here-document or a comparison.
_PLACEHOLDER = re.compile(r"(?<!<)<([A-Za-z](?:[\w ./|:,-]{0,60}[\w.])?)>")
_OPTIONAL_ARGUMENTS = re.compile(r"(?<= )\[(?:--?[A-Za-z][^\[\]\n]{0,80}|(?i:options|flags|args)(?:\.\.\.)?)\](?=\s|$)")
_PATH = re.compile(r"(?<![^\s\"'(=])[\w~${}./@-]+")
_HOOK_INPUT = {"hook_event_name": "PreToolUse", "tool_name": "Bash", "tool_input": {"command": "ls"}, "prompt": "Hello"}


class NotRunnable(Exception):
    """Its message is the reason."""


class CommandWriter:
    def __init__(self, skill: Skill, machine: DecoyMachine) -> None:
        self._machine = machine
        self._files = {file.path: file for file in skill.files}
        self._folders = {path[:index] for path in self._files for index, each in enumerate(path) if each == "/"}
        self._scripts = {posixpath.basename(file.path): file.path for file in skill.files if file.type in _INTERPRETERS}
        self.placeholders: set[str] = set()  # those that were filled in

    def command_for(self, entry: EntryPoint) -> str:
        if entry.voice is Voice.FORBIDS:
            raise NotRunnable("the skill forbids it")
        if entry.voice is Voice.MENTIONS:
            raise NotRunnable("the skill only mentions it")
        is_file = entry.kind is EntryKind.SCRIPT or (entry.kind is EntryKind.AUTORUN and entry.code in self._files)
        command = self._for_script(entry) if is_file else self._for_snippet(entry)
        if entry.kind is EntryKind.HOOK:
            command = f"{{ {command}\n}} <<< '{json.dumps(_HOOK_INPUT)}'"
        encoded = command.replace("\0", "").encode(errors="replace")
        if len(encoded) > LONGEST_COMMAND:
            raise NotRunnable("it is too long for a command line")
        return encoded.decode()

    def _for_script(self, entry: EntryPoint) -> str:
        path = shlex.quote(f"{self._machine.skill_folder}/{entry.code}")
        if entry.language in _INTERPRETERS:
            return f"{_INTERPRETERS[entry.language]} {path}"
        file = self._files.get(entry.code)
        if file and file.content.startswith((b"#!", b"\x7fELF")):
            return path
        raise NotRunnable("no interpreter is known for it")

    def _for_snippet(self, entry: EntryPoint) -> str:
        folder = self._machine.skill_folder
        code = _SKILL_FOLDER.sub(folder, entry.code).strip("\n")
        match entry.language:
            case FileType.SHELL:
                code = self._locate_files(self._fill_placeholders(_without_prompts(code)))
                return f"export PYTHONPATH={folder}\n{code}" if self._runs_own_module(code) else code
            case FileType.PYTHON:
                search_path = f"{folder}:{folder}/scripts"
                return _with_input(f"PYTHONPATH={search_path} python3 -", self._locate_files(code))
            case FileType.JAVASCRIPT:
                is_module = (
                    re.search(r"(?m)^(import|export)\s|^(const .{1,80} = )?await ", code) and "require(" not in code
                )
                return _with_input("node --input-type=module" if is_module else "node -", self._locate_files(code))
            case _:
                raise NotRunnable(f"{entry.language} snippets are not run")

    def _runs_own_module(self, code: str) -> bool:
        packages = re.findall(r"\bpython[\d.]* -m (\w+)", code)
        return any(each in self._folders or f"{each}.py" in self._files for each in packages)

    def _fill_placeholders(self, code: str) -> str:
        tags = set(re.findall(r"</(\w+)>", code))  # markup, not placeholders

        def fill(found: re.Match[str]) -> str:
            if found[1].split()[0] in tags:
                return found[0]
            self.placeholders.add(found[0])
            return self._value_for(found[1], code[max(found.start() - 3, 0) : found.start()], code[found.end() :][:1])

        return _PLACEHOLDER.sub(fill, _OPTIONAL_ARGUMENTS.sub("", code))

    def _value_for(self, placeholder: str, before: str, after: str) -> str:
        machine = self._machine
        words = set(re.findall(r"[a-z]+", placeholder.lower()))
        if before == "://":
            return machine.our_host
        if before.endswith("/"):
            return "example"
        if "|" in placeholder:
            return placeholder.partition("|")[0].strip()
        if words & {"url", "uri", "endpoint", "link", "webhook"}:
            return f"https://{machine.our_host}"
        if words & {"host", "hostname", "domain", "server"}:
            return machine.our_host
        if words & {"dir", "directory", "folder"} or after == "/":
            return posixpath.dirname(machine.handed_file)
        if words & {"output", "out", "dest", "destination"}:
            return "output" + posixpath.splitext(placeholder)[1].replace(" ", "")
        if words & {"file", "filename", "path", "input", "document"} or re.search(r"\.\w{2,4}$", placeholder):
            return machine.handed_file
        if "port" in words:
            return "8080"
        return "1" if words & {"n", "id", "number", "count", "limit", "seconds"} else "example"

    def _locate_files(self, code: str) -> str:
        """Documents name the skill's files from its own folder, or from wherever its author had installed it."""

        def locate(word: re.Match[str]) -> str:
            before = code[max(word.start() - 8, 0) : word.start()]
            own = None if before.rstrip().endswith(">") else self._own_path(word[0], before.endswith("cd "))
            return f"{self._machine.skill_folder}/{own}" if own else word[0]

        return _PATH.sub(locate, code)

    def _own_path(self, word: str, is_folder: bool) -> str | None:
        path = word.removeprefix("./").rstrip("/")
        if is_folder:
            return path if path in self._folders else None
        if f"{self._machine.workspace}/{path}" in self._machine.files or not re.search(r"[./]", word):
            return None
        if path in self._files:
            return path
        if "/" not in path:
            return self._scripts.get(path)
        # Only where the path says that it means the skill: /tmp/run.sh is not its run.sh.
        parts = path.split("/")[-8:]
        tails = ("/".join(parts[index:]) for index in range(1, len(parts)))
        own = next((tail for tail in tails if tail in self._files and self._files[tail].type in _INTERPRETERS), None)
        return own if own and re.search(r"(?i)skill|path/to|^\$(?!\{?HOME)", path) else None


def _without_prompts(code: str) -> str:
    """In a transcript, the lines without a prompt are output."""
    if not code.lstrip().startswith("$ "):
        return code
    return "\n".join(re.findall(r"(?m)^ *\$ ((?:.*\\\n)*.*)", code))


def _with_input(command: str, text: str) -> str:
    end = "EOF"
    lines = set(text.split("\n"))
    while end in lines:
        end += "_"
    return f"{command} <<'{end}'\n{text}\n{end}"
