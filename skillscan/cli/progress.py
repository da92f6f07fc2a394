"""The progress bar, for many skills or trials on a terminal."""

import sys
from collections.abc import Generator, Iterable
from typing import TypeVar

from skillscan.cli.output import is_terminal

T = TypeVar("T")


def with_progress(items: Iterable[T], total: int, doing: str = "Auditing") -> Generator[T, None, None]:
    if total < 2 or not is_terminal(sys.stderr):
        yield from items
        return

    from rich.console import Console
    from rich.progress import BarColumn, MofNCompleteColumn, Progress, TimeRemainingColumn

    bar = Progress(
        doing,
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
    remaining = iter(items)
    while True:
        with bar:  # only while waiting, since the report may be going to the same terminal
            item = next(remaining, None)
        if item is None:
            return
        bar.advance(task)
        yield item
