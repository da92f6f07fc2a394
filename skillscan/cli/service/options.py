"""The options that the service's commands share."""

import os
from pathlib import Path
from typing import TYPE_CHECKING

import click

from skillscan.cli.options import Command
from skillscan.model.errors import UsageError

if TYPE_CHECKING:
    from sqlalchemy import Engine

_VARIABLE = "SKILLSCAN_DATABASE_URL"

lease_option = click.option(
    "--lease",
    type=click.IntRange(2, 86_400),
    default=30,
    metavar="SECONDS",
    help="How long a worker may be silent before its job goes to another.",
)


def database_options(command: Command) -> Command:
    data = click.option(
        "--data",
        type=click.Path(file_okay=False, path_type=Path),
        metavar="DIR",
        help="Keep everything in SQLite, in this folder.",
    )
    database = click.option(
        "--database", metavar="URL", help=f"Keep everything in this PostgreSQL database; by default {_VARIABLE}."
    )
    return data(database(command))


def open_chosen(data: Path | None, database: str | None, *, may_create: bool) -> "Engine":
    """It is closed when the command ends, which folds SQLite's journal into the file.

    The variable is taken out of the environment, which the processes that parse skills inherit.
    """
    from skillscan.service.store.database import at_address, in_folder
    from skillscan.service.store.schema import open_database

    variable = os.environ.pop(_VARIABLE, None)
    database = variable if database is None else database
    if data and database:
        raise UsageError(f"--data is for SQLite, and --database or {_VARIABLE} for PostgreSQL; give only one")
    if not (data or database):
        raise UsageError(
            "say where the service keeps its data: --data DIR for SQLite, or --database URL for PostgreSQL"
        )
    engine = open_database(in_folder(data, may_create=may_create) if data else at_address(database or ""))
    click.get_current_context().call_on_close(engine.dispose)
    return engine
