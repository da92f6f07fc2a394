"""`skillscan harness`."""

from pathlib import Path

import click

from skillscan.model.errors import UsageError
from skillscan.reports.visible import visible


@click.group()
def harness() -> None:
    """List or install harnesses: the agents that skills can run in."""


@harness.command("list")
def list_harnesses() -> None:
    """List each harness with its version and modes, and whether it is installed."""
    from skillscan.agents.harness.mapping import shipped
    from skillscan.agents.harness.store import is_installed
    from skillscan.cli.output import print_lines
    from skillscan.reports.style import aligned

    rows = [
        (each.label, each.version, "installed" if is_installed(each) else "not installed", ", ".join(each.modes))
        for each in shipped().values()
    ]
    print_lines(aligned(rows))


@harness.command()
@click.argument("names", nargs=-1, required=True, metavar="NAME...")
@click.option(
    "--from",
    "supplied",
    type=click.Path(exists=True, file_okay=False, path_type=Path),
    metavar="FOLDER",
    help="Your own Linux build, for a harness that has no package.",
)
def install(names: tuple[str, ...], supplied: Path | None) -> None:
    """Download harnesses, at their pinned versions, into skillscan's cache.

    NAME is a harness, a mapping file, or `all` for every harness that has a package.
    """
    from concurrent.futures import ThreadPoolExecutor

    from skillscan.agents.harness.install import install as install_one
    from skillscan.agents.harness.mapping import Harness, find_harness, shipped
    from skillscan.agents.harness.store import cache_folder

    packaged = [each for each in shipped().values() if each.install.source != "user"]
    named = (each for name in names for each in (packaged if name == "all" else [find_harness(name)]))
    chosen = {each.name: each for each in named}
    if supplied and len(chosen) > 1:
        raise UsageError("--from is for one harness at a time")

    def work(one: Harness) -> None:
        def say(text: str) -> None:
            click.echo(visible(f"{one.label}: {text}"), err=True)

        install_one(one, say, supplied)
        say(f"{one.version} is installed in {cache_folder()}")

    with ThreadPoolExecutor() as pool:
        list(pool.map(work, chosen.values()))
