"""`skillscan worker`."""

import threading
from pathlib import Path
from typing import Any

import click

from skillscan.cli.options import audit_options
from skillscan.cli.service.options import database_options, lease_option, open_chosen
from skillscan.model.options import Options


@click.command(short_help="Audit the uploads that `serve` has queued.")
@database_options
@lease_option
@audit_options
def worker(
    data: Path | None,
    database: str | None,
    lease: int,
    folders: tuple[Path, ...],
    **chosen: Any,  # named as the fields of Options
) -> None:
    """Audit the service's uploads, until it is stopped. Any number may run, on any machine that reaches the database.

    Give them all the same rules, policy and other options. One whose sandbox does not work refuses to start, since it
    would turn the whole queue `incomplete`.
    """
    from skillscan.audit import setup_for
    from skillscan.service.background import start_log
    from skillscan.service.secrets import hide_secrets
    from skillscan.service.work.crew import check_sandbox, crew

    start_log()
    (options := Options(rules=folders, **chosen)).check()
    engine = open_chosen(data, database, may_create=False)
    setup = setup_for(options)
    check_sandbox(setup)
    hide_secrets()
    with crew(engine, setup, lease):
        threading.Event().wait()
