"""Runs git so that nothing a repository names is run: no hook, filter, monitor, pager or submodule."""

import os
import subprocess
from pathlib import Path

from skillscan.model.errors import UsageError

_SETTINGS = ("core.hooksPath=/dev/null", "core.fsmonitor=false", "submodule.recurse=false", "protocol.ext.allow=never")
_LEADING_ELSEWHERE = ("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_OBJECT_DIRECTORY", "GIT_COMMON_DIR")
_SECONDS = 300


def git(folder: Path, *arguments: str, stdin: bytes = b"") -> bytes:
    """Its output. Use commands that apply no filter, such as `ls-tree` and `cat-file`, and never a checkout."""
    settings = [word for each in _SETTINGS for word in ("-c", each)]
    command = ["git", "--no-pager", "--literal-pathspecs", "-C", str(folder), *settings, *arguments]
    # A hook of the user's own runs us with variables that lead to their repository, whatever the folder.
    environment = {name: value for name, value in os.environ.items() if name not in _LEADING_ELSEWHERE}
    try:
        done = subprocess.run(command, input=stdin, capture_output=True, env=environment, timeout=_SECONDS)
    except FileNotFoundError as error:
        raise UsageError("git is not installed") from error
    except subprocess.TimeoutExpired as error:
        raise UsageError(f"git {arguments[0]} did not finish in {_SECONDS} s") from error
    if done.returncode:
        raise UsageError(f"git {arguments[0]}: {done.stderr.decode(errors='replace').strip()}")
    return done.stdout
