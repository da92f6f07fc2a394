"""The progress bar, for many skills on a terminal."""

import sys
from collections.abc import Generator, Iterable

from skillscan.cli.output import is_terminal
from skillscan.model.report import SkillReport


def with_progress(skills: Iterable[SkillReport], total: int) -> Generator[SkillReport, None, None]:
    if total < 2 or not is_terminal(sys.stderr):
        yield from skills
        return

    from rich.console import Console
    from rich.progress import BarColumn, MofNCompleteColumn, Progress, TimeRemainingColumn

    bar = Progress(
        "Auditing",
        BarColumn(),
        MofNCompleteColumn(),
        TimeRemainingColumn(),
        console=Console(stderr=True),
        transient=True,
        auto_refresh=False,  # its thread would be alive while workers are forked
        redirect_stdout=False,
        redirect_stderr=False,
    )
    task = bar.add_task("", total=total)
    remaining = iter(skills)
    while True:
        with bar:  # only while waiting, since the report may be going to the same terminal
            skill = next(remaining, None)
        if skill is None:
            return
        bar.advance(task)
        yield skill
