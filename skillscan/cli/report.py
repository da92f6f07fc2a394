"""`skillscan report`."""

from pathlib import Path

import click

from skillscan.cli.options import output_option
from skillscan.reports.formats import FORMATS, render


@click.command(short_help="Give a saved JSON report in another format.")
@click.argument("file", type=click.Path(allow_dash=True, readable=False, path_type=Path))
@click.option("--format", "form", type=click.Choice(FORMATS), default="text", help="The report's format.")
@output_option
@click.option("-v", "--verbose", is_flag=True, help="Show notes, evidence and coverage in full.")
def report(file: Path, form: str, output: Path | None, verbose: bool) -> None:
    """Give what `audit --format json` saved in any format, without auditing again.

    FILE may be - for standard input. The exit status is 0 once the report is written, whatever its verdicts.
    """
    from skillscan.cli.output import destination, style_for, write
    from skillscan.reports.saved import load_report

    saved = load_report(file)
    with destination(output, file) as stream:
        for chunk in render(form, saved.scanner, saved.skills, len(saved.skills), style_for(stream, verbose)):
            write(stream, chunk)
