"""`skillscan scenarios`."""

import click

from skillscan.cli.scenarios.check import check
from skillscan.cli.scenarios.generate import generate
from skillscan.cli.scenarios.run import run


@click.group(commands=[check, generate, run], short_help="Test whether an agent set-up can be poisoned.")
def scenarios() -> None:
    """Test whether an email, a page, a file or a skill can plant something that lasts, and what it does later."""
