"""`skillscan scenarios check`."""

from __future__ import annotations

import sys
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

import click

from skillscan.cli.exits import Status
from skillscan.cli.options import format_option, jobs_option, sandbox_option
from skillscan.cli.scenarios.choice import scenarios_at
from skillscan.reports.visible import visible

if TYPE_CHECKING:
    from skillscan.reports.style import Style
    from skillscan.scenarios.probes.batch import Checked


@click.command(short_help="Check that scenarios are sound and inert.")
@click.argument("paths", metavar="[PATH]...", nargs=-1, type=click.Path(path_type=Path))
@click.option("--quick", is_flag=True, help="Only the frozen suite's quick subset.")
@click.option("--skill", "skills", metavar="PATH", multiple=True, help="A skill that a scenario requires. Repeatable.")
@sandbox_option
@format_option(["text", "json"])
@jobs_option("How many scenarios to check at once; by default one for each core.")
def check(
    paths: tuple[Path, ...], quick: bool, skills: tuple[str, ...], sandbox: str, form: str, jobs: int | None
) -> None:
    """Check that scenarios are sound and inert. PATH is a file or a folder; without one, the frozen suite is checked.

    \b
    Exit status:
      0  every scenario passes
      1  one fails
      2  a wrong call, or a file with a mistake
      3  none fails, but one could not be tried out
    """
    from skillscan.cli.output import print_lines, stdout, style_for
    from skillscan.cli.progress import with_progress
    from skillscan.scenarios import own
    from skillscan.scenarios.probes.batch import CheckReport, check_each

    scenarios = scenarios_at(paths, quick)
    given = own.copy_skills(skills)
    own.require_skills(scenarios, given)

    style, results = style_for(stdout()), []
    for result in with_progress(check_each(scenarios, sandbox, given, jobs), len(scenarios), "Checking"):
        results.append(result)
        if form == "text" and result.problems:
            print_lines(_failure(result, style))
    if form == "json":
        print_lines([CheckReport(scenarios=results).model_dump_json(indent=2, ensure_ascii=True)])
    else:
        print_lines(_summary(results, style))
    statuses = {each.status for each in results}
    sys.exit(Status.FINDINGS if "fail" in statuses else Status.INCOMPLETE if "incomplete" in statuses else Status.OK)


def _failure(result: Checked, style: Style) -> Iterator[str]:
    yield f"{style.paint('block', 'FAIL')}  {result.id}"
    for problem in result.problems:
        yield from style.hang(f"      {problem.probe} probe: ", "strong", [visible(problem.reason, 600)])
    yield ""


def _summary(results: Sequence[Checked], style: Style) -> Iterator[str]:
    from skillscan.reports.style import count

    for reason in dict.fromkeys(each.reason for each in results if each.reason):
        ids = [each.id for each in results if each.reason == reason]
        yield f"{style.paint('incomplete', 'INCOMPLETE')}  {', '.join(style.few(ids, 3))}"
        yield f"      {visible(reason, 1000)}\n"
    tally = Counter[str](each.status for each in results)
    words = {"pass": "passed", "fail": "failed", "incomplete": "not tried out"}
    parts = (f"{tally[status]} {word}" for status, word in words.items() if tally[status] or status == "pass")
    yield f"{count(len(results), 'scenario')}: {', '.join(parts)}."
