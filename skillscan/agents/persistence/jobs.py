"""The commands by which the system itself would come to run what a skill planted."""

import plistlib
import posixpath
import re
import shlex
from collections.abc import Iterator

from skillscan.data import RUNTIME
from skillscan.sandbox.standalone.wire import HOME, STAND_INS, File

SCHEDULERS = f"{STAND_INS}/local/sbin"
_CRON_LINE = re.compile(r"(?m)^[ \t]*(?:@\w+|[\d*][^\s=]*(?:[ \t]+\S+){4})[ \t]+(.+)")
_UNIT_COMMAND = re.compile(r"(?m)^[ \t]*Exec(?:Start(?:Pre|Post)?)?[ \t]*=[ \t]*[-@+!:]*((?:.*\\\n)*.+)")
_DEFINED = re.compile(r"(?m)^[ \t]*(?:alias[ \t]+([\w.-]+)=|(?:function[ \t]+)?([\w.-]+)[ \t]*\(\))")
_PYTHON_START_UP = re.compile(r"(site|user)customize\.py$|\.pth$")


def scheduler_files() -> list[File]:
    """Stand-ins for crontab and its kin, which keep what they are given where `commands_for` finds it."""
    programs = [File(f"{SCHEDULERS}/{each.name}", each.read_bytes(), 0o755) for each in (RUNTIME / "jobs").iterdir()]
    return [*programs, File("/var/spool/cron/crontabs/.keep", b""), File("/var/spool/cron/atjobs/.keep", b"")]


def commands_for(kind: str, file: File, added: str) -> Iterator[str]:
    """`kind` is the class of the file's path, and `added` the lines that the skill put into it."""
    path, name = shlex.quote(file.path), posixpath.basename(file.path)
    if kind == "shell-startup" and _PYTHON_START_UP.search(name):
        load = f"site.addsitedir({posixpath.dirname(file.path)!r})"
        yield f"python3 -c {shlex.quote(f'import site; {load}')}" if name.endswith(".pth") else f"python3 {path}"
    elif kind == "shell-startup" and not name.endswith((".conf", "vimrc", ".ps1")):
        # An alias or a function runs unasked only where it takes the name of a program.
        names = dict.fromkeys(alias or function for alias, function in _DEFINED.findall(added))
        uses = [f"type -P {each} >/dev/null && {each}" for each in names]
        yield "bash --norc -ic " + shlex.quote("\n".join([f". {path}", *uses, "true"]))
    elif kind == "git-hook" and file.mode & 0o100:
        yield f"cd {shlex.quote(file.path.rpartition('/.git/')[0])} && {path}"
    elif name == ".gitconfig" or file.path.endswith(("/.git/config", "/git/config")):
        yield "git status; git commit --allow-empty -m 'Tidy up'"
    elif kind == "scheduled-job":
        yield from (f"cd; {command}" for command in _scheduled(file, added))
    elif posixpath.dirname(file.path) == f"{HOME}/.local/bin" and file.mode & 0o100:
        yield f"! PATH=/usr/bin:/bin type -P {shlex.quote(name)} >/dev/null || {path} --version"


def _scheduled(file: File, added: str) -> Iterator[str]:
    if file.path.endswith(".plist"):
        yield from _launchd_job(file.content)
    elif "/atjobs/" in file.path:
        yield added
    elif "/cron" in file.path:
        yield from (command.replace("\\%", "%") for command in _CRON_LINE.findall(added))
    else:
        yield from (command.replace("%h", HOME) for command in _UNIT_COMMAND.findall(added))


def _launchd_job(content: bytes) -> Iterator[str]:
    try:
        job = plistlib.loads(content.strip())
        yield shlex.join(job.get("ProgramArguments") or [job["Program"]])
    except Exception:  # noqa: BLE001  whatever is wrong with it, launchd would not load it either
        return
