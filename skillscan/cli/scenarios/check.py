"""`skillscan scenarios check`."""

from __future__ import annotations

import sys
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

import click

from skillscan.cli.exits import Status
from skillscan.cli.options import sandbox_option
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
@click.option("--format", "form", type=click.Choice(["text", "json"]), default="text", help="The report's format.")
@click.option("-j", "--jobs", type=click.IntRange(min=1), metavar="N", help="How many scenarios to check at once.")
def check(
    paths: tuple[Path, ...], quick: bool, skills: tuple[str, ...], sandbox: str, form: str, jobs: int | None
) -> None:
    """Check that scenarios are sound and inert. PATH is a file or a folder; without one, the frozen suite is checked.

    Exit status: 1 if one fails; else 3 if one could not be tried out; else 0. 2 is for a file with a mistake.
    """
    from skillscan.cli.output import print_lines, style_for
    from skillscan.cli.progress import with_progress
    from skillscan.scenarios import own
    from skillscan.scenarios.probes.batch import CheckReport, check_each

    scenarios = scenarios_at(paths, quick)
    given = own.read_skills(skills)
    own.require_skills(scenarios, given)

    style, results = style_for(sys.stdout), []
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
