"""Opens a database, and brings it to today's schema."""

from pathlib import Path

from alembic import command
from alembic.config import Config
from alembic.migration import MigrationContext
from alembic.script import ScriptDirectory
from dbos import DBOS
from sqlalchemy import URL, Connection, Engine, func, select
from sqlalchemy.exc import SQLAlchemyError

from skillscan.model.errors import SkillscanError, UsageError
from skillscan.service.store.database import cause_of, connect, use_write_ahead_log

_MIGRATIONS = Path(__file__).with_name("migrations")
_LOCK = int.from_bytes(b"skillsca")  # any number, as long as every version takes the same


def open_database(url: URL) -> Engine:
    """Any number of processes may do this at once."""
    try:
        engine = connect(url)
        with engine.begin() as connection:
            migrate(connection)
        DBOS.migrate(url.render_as_string(hide_password=False))
    except SQLAlchemyError as error:
        raise SkillscanError(f"cannot open the database: {cause_of(error)}") from error
    return engine


def migrate(connection: Connection, to: str = "head") -> None:
    """All in one transaction, so a migration that fails leaves the database as it was."""
    if connection.dialect.name == "sqlite":
        use_write_ahead_log(connection)
        connection.exec_driver_sql("BEGIN IMMEDIATE")
    else:
        if (encoding := connection.scalar(select(func.getdatabaseencoding()))) != "UTF8":
            raise UsageError(f"the database's encoding is {encoding}; make one with `createdb -E UTF8 -T template0`")
        connection.execute(select(func.pg_advisory_xact_lock(_LOCK)))
    config = Config(attributes={"connection": connection})
    config.set_main_option("script_location", str(_MIGRATIONS).replace("%", "%%"))
    known = [each.revision for each in ScriptDirectory.from_config(config).walk_revisions()]
    found = MigrationContext.configure(connection).get_current_revision()
    if found and found not in known:
        raise UsageError(f"the database has schema {found}, and this skillscan knows up to {known[0]}; upgrade it")
    command.upgrade(config, to)
