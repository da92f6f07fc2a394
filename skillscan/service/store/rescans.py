"""Rescans of the catalogue."""

import time

from sqlalchemy import Connection, Engine, exists, false, func, literal, or_, select

from skillscan.service.models import Rescan, Status, VerdictChange
from skillscan.service.store.queue import Queue
from skillscan.service.store.scans import Stage
from skillscan.service.store.tables import reports, rescans, scans, uploads

# While jobs are written, SQLite takes no upload and renews no lease, and those who wait for it form no line.
_JOBS_AT_ONCE, _PAUSE_SECONDS = 100, 0.03

# The catalogue is whatever may be published now, or could be under milder rules: all but a rejected version that has
# been superseded. Even a queued upload may have a report by the old rules, and be waiting for an earlier version.
_later = uploads.alias()
_IS_SUPERSEDED = exists().where(
    _later.c.submitter == uploads.c.submitter, _later.c.skill == uploads.c.skill, _later.c.number > uploads.c.number
)
_CATALOGUE = or_(uploads.c.status != Status.REJECTED, ~_IS_SUPERSEDED)


def start(connection: Connection, queue: Queue, requested_by: str) -> int:
    rescan: int = connection.execute(
        rescans.insert().returning(rescans.c.id), {"requested_by": requested_by}
    ).scalar_one()
    rows = select(uploads.c.number, literal(rescan), literal(Stage.QUEUED.value), literal(0), false())
    columns = ["upload", "rescan", "stage", "tries", "reused"]
    connection.execute(scans.insert().from_select(columns, rows.where(_CATALOGUE).order_by(uploads.c.number)))
    queue.add_rescan(connection, rescan)
    return rescan


def spread(engine: Engine, queue: Queue, rescan: int) -> None:
    """Gives each of its scans a job. Doing so again does no harm."""
    waiting = select(scans.c.id).where(scans.c.rescan == rescan, scans.c.stage == Stage.QUEUED).order_by(scans.c.id)
    last = 0
    while True:
        with engine.begin() as connection:
            if not (batch := connection.scalars(waiting.where(scans.c.id > last).limit(_JOBS_AT_ONCE)).all()):
                return
            for scan in batch:
                queue.add_scan(connection, scan, is_rescan=True)
        last = batch[-1]
        time.sleep(_PAUSE_SECONDS)


def find(connection: Connection, rescan: int) -> Rescan | None:
    if not (row := connection.execute(select(rescans).where(rescans.c.id == rescan)).first()):
        return None
    its_own, is_done = scans.c.rescan == rescan, scans.c.stage == Stage.SETTLED
    total, done = connection.execute(select(func.count(), func.count().filter(is_done)).where(its_own)).one()
    before, after = scans.c.verdict_before.label("before"), reports.c.verdict.label("after")
    changed = select(uploads.c.id.label("upload"), uploads.c.submitter, uploads.c.skill, before, after)
    changed = changed.select_from(scans.join(uploads).join(reports)).where(its_own, before != after)
    changes = list(map(VerdictChange.model_validate, connection.execute(changed.order_by(scans.c.id))))
    return Rescan(**row._asdict(), total=total, done=done, changes=changes)
