"""The pre-commit hook: `skillscan audit` for a list of changed files, most of which belong to no skill."""

import os
import sys
from collections.abc import Iterator
from pathlib import Path

import click

from skillscan.cli import main
from skillscan.cli.audit import audit
from skillscan.model.errors import UsageError
from skillscan.model.skill import ARCHIVE_ENDINGS, SkillKind
from skillscan.sources.discover import discover
from skillscan.sources.workspaces import is_part


def run(arguments: list[str]) -> None:
    """pre-commit gives the hook's own arguments first, and then the files."""
    arguments = list(map(_not_an_option, arguments))
    try:
        files = audit.make_context("skillscan audit", list(arguments)).params["targets"]
    except click.UsageError as error:
        error.show()
        sys.exit(error.exit_code)
    options = arguments[: len(arguments) - len(files)]
    if targets := list(_targets(files)):
        main(["audit", *options, *targets], prog_name="skillscan")
    print("No skill was changed.")


def _targets(files: tuple[str, ...]) -> Iterator[str]:
    """Those of the files that are part of something to audit."""
    try:
        found = list(discover([Path()]))
    except UsageError:  # the repository holds no skill
        return
    skills = [each for each in found if each.kind is not SkillKind.WORKSPACE]
    holders = {Path(each.path if each.root is None else each.reached) for each in skills}
    for file in map(Path, files):
        if holder := next((each for each in (file, *file.parents) if each in holders), None):
            # As a target, a file stands for its nearest skill; but these two stand for what they lead to or hold.
            leads_elsewhere = file.is_symlink() or file.name.lower().endswith(ARCHIVE_ENDINGS)
            yield _not_an_option(str(holder if leads_elsewhere else file))
        elif any(is_part(file.as_posix(), each.parts) for each in found if each.parts) and file.is_file():
            yield str(file)


def _not_an_option(argument: str) -> str:
    """A file may be named like an option, and must not act as one."""
    return f"./{argument}" if argument.startswith("-") and os.path.lexists(argument) else argument


if __name__ == "__main__":
    run(sys.argv[1:])
