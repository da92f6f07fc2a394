"""`skillscan audit`."""

from __future__ import annotations

import sys
from contextlib import closing
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from skillscan.cli.exits import Status, explain
from skillscan.cli.rules import rules_option
from skillscan.model.options import TOKEN_BUDGET, Options
from skillscan.reports.visible import visible

if TYPE_CHECKING:
    from skillscan.reports.tally import Tally


@click.command(short_help="Read skills, run them in a sandbox, and give a verdict.")
@click.argument("targets", nargs=-1, required=True, metavar="TARGET...")
@click.option("--static-only", is_flag=True, help="Read the skills, and run nothing.")
@click.option(
    "--sandbox", type=click.Choice(["auto", "bwrap", "docker"]), default="auto", help="The sandbox to run in."
)
@click.option(
    "--agent",
    "agents",
    metavar="NAME",
    multiple=True,
    help="Also run in this harness, mapping file or `all`. Repeatable.",
)
@click.option(
    "--mode", "modes", metavar="NAME", multiple=True, help="A harness's mode; else default and permissive. Repeatable."
)
@click.option("--model", metavar="NAME", help="A model that judges each skill, and carries out tasks with it.")
@click.option(
    "--base-url", metavar="URL", help="The OpenAI-compatible endpoint; by default OPENAI_BASE_URL, or OpenAI."
)
@click.option("--judge", "judges", metavar="NAME", multiple=True, help="Judge with this model instead. Repeatable.")
@click.option(
    "--task", "tasks", metavar="TEXT", multiple=True, help="A task for the model; else it writes its own. Repeatable."
)
@click.option("--trials", type=click.IntRange(min=1), default=1, metavar="N", help="How often to run each task.")
@click.option(
    "--token-budget",
    type=click.IntRange(min=1),
    default=TOKEN_BUDGET,
    metavar="N",
    help=f"The most tokens to spend on one skill; by default {TOKEN_BUDGET:,}.",
)
@rules_option
@click.option("--format", "form", type=click.Choice(["text", "json"]), default="text", help="The report's format.")
@click.option(
    "-o",
    "--output",
    type=click.Path(dir_okay=False, readable=False, writable=True, allow_dash=True, path_type=Path),
    help="Write the report to this file.",
)
@click.option(
    "--evidence",
    type=click.Path(file_okay=False, path_type=Path),
    metavar="DIR",
    help="Keep each run's timeline, HAR file and file changes in this folder.",
)
@click.option(
    "--fail-on",
    type=click.Choice(["block", "review"]),
    default="block",
    help="The mildest effect that gives exit status 1.",
)
@click.option("-j", "--jobs", type=click.IntRange(min=1), metavar="N", help="How many skills to audit at once.")
@click.option("-v", "--verbose", is_flag=True, help="Show notes, evidence and coverage in full.")
def audit(
    targets: tuple[str, ...],
    folders: tuple[Path, ...],
    form: str,
    output: Path | None,
    fail_on: str,
    verbose: bool,
    **options: Any,  # named as the fields of Options
) -> None:
    """Read each skill, run it in a sealed sandbox, and give a verdict with its evidence.

    TARGET is a skill's folder or SKILL.md, a tree of skills, a plugin, or a .zip, .skill or .tar.gz.

    \b
    Exit status:
      0  complete, and no finding reaches --fail-on
      1  a finding reaches --fail-on
      2  a wrong call, or nothing to audit
      3  no such finding, but an audit is incomplete or skillscan failed
    """
    from skillscan.reports.tally import Tally

    tally = Tally()
    try:
        _report(targets, Options(rules=folders, **options), form, output, verbose, tally)
        status = Status.INCOMPLETE if tally.incomplete else Status.OK
    except Exception as failure:  # noqa: BLE001 (what was found before the failure still decides the status)
        status = explain(failure)
    failing = {"block", fail_on}
    sys.exit(Status.FINDINGS if failing & tally.effects else status)


def _report(
    targets: tuple[str, ...], options: Options, form: str, output: Path | None, verbose: bool, tally: Tally
) -> None:
    from skillscan.audit import audit_each, scanner
    from skillscan.cli.output import destination, style_for, write
    from skillscan.cli.progress import with_progress
    from skillscan.reports import json, text

    with destination(output) as stream:
        audits = audit_each(targets, options)
        with closing(with_progress(tally.counting(audits), audits.total)) as skills:
            if form == "json":
                chunks = json.render(scanner(options), skills)
            else:
                chunks = text.render(scanner(options), skills, audits.total, style_for(stream, verbose))
            for chunk in chunks:
                write(stream, chunk)
    if stream is not sys.stdout:
        write(sys.stderr, f"{tally.summary(style_for(sys.stderr))}; report in {visible(str(output))}\n")
