"""Which workers are alive. One that stops renewing its lease is taken for dead, and its job goes to another."""

from sqlalchemy import BigInteger, Connection, cast, extract, func, select

from skillscan.service.models import Worker
from skillscan.service.store.database import insert
from skillscan.service.store.tables import leases

_NOW = cast(extract("epoch", func.now()), BigInteger)


def renew(connection: Connection, worker: Worker, seconds: int) -> None:
    values = {"setup": worker.setup, "expires_at": _NOW + seconds}
    new = insert(connection, leases).values(worker=worker.id, **values)
    connection.execute(new.on_conflict_do_update(index_elements=["worker"], set_=values))


def give_up(connection: Connection, worker: str) -> None:
    connection.execute(leases.delete().where(leases.c.worker == worker))


def remove_expired(connection: Connection) -> None:
    connection.execute(leases.delete().where(leases.c.expires_at < _NOW))


def alive(connection: Connection) -> list[Worker]:
    rows = connection.execute(select(leases).where(leases.c.expires_at >= _NOW).order_by("worker"))
    return [Worker(id=row.worker, setup=row.setup) for row in rows]
