"""Takes uploads in, and reads them back."""

import hashlib
import secrets
from collections import defaultdict
from typing import NamedTuple

from sqlalchemy import Connection, Executable, false, func, select

from skillscan.reports.diff.compare import compare
from skillscan.reports.diff.model import Diff
from skillscan.service.models import Decision, Status, Upload, Uploads
from skillscan.service.store.database import insert
from skillscan.service.store.queue import Queue
from skillscan.service.store.scans import Stage, report_of
from skillscan.service.store.tables import bundles, decisions, reports, scans, uploads

_previous_scans, _previous = scans.alias(), uploads.alias()
_UPLOADS = (
    select(uploads, reports.c.verdict, func.coalesce(scans.c.reused, false()).label("reused"))
    .add_columns(_previous.c.id.label("previous"))
    .select_from(uploads)
    .outerjoin(scans, scans.c.id == uploads.c.scan)
    .outerjoin(reports, reports.c.id == scans.c.report)
    .outerjoin(_previous_scans, _previous_scans.c.id == uploads.c.previous_scan)
    .outerjoin(_previous, _previous.c.number == _previous_scans.c.upload)
)


class Bundle(NamedTuple):
    content: bytes
    ending: str


def accept(connection: Connection, queue: Queue, submitter: str, skill: str | None, bundle: Bundle) -> Upload:
    """The bundle, the upload and its job are one transaction: none is ever there without the others."""
    sha256 = hashlib.sha256(bundle.content).hexdigest()
    connection.execute(insert(connection, bundles).on_conflict_do_nothing(), {"sha256": sha256, **bundle._asdict()})
    values = {
        "id": secrets.token_hex(16),
        "submitter": submitter,
        "skill": skill,
        "sha256": sha256,
        "size": len(bundle.content),
        "status": Status.QUEUED,
        "reason": "it awaits its audit",
    }
    row = connection.execute(uploads.insert().returning(uploads), values).one()
    first_scan = {"upload": row.number, "stage": Stage.QUEUED}
    queue.add_scan(connection, connection.execute(scans.insert().returning(scans.c.id), first_scan).scalar_one())
    return Upload(**row._asdict(), verdict=None, reused=False, previous=None)


def find(connection: Connection, upload_id: str) -> Upload | None:
    return next(iter(_with_decisions(connection, _UPLOADS.where(uploads.c.id == upload_id))), None)


def listing(
    connection: Connection,
    limit: int,
    *,
    submitter: str | None = None,
    status: Status | None = None,
    skill: str | None = None,
    after: str | None = None,
    newest_first: bool = False,
) -> Uploads:
    wanted = {"submitter": submitter, "status": status, "skill": skill}
    query = _UPLOADS.where(*(uploads.c[name] == value for name, value in wanted.items() if value))
    number = uploads.c.number
    if after:
        last = select(number).where(uploads.c.id == after).scalar_subquery()
        query = query.where(number < last if newest_first else number > last)
    found = _with_decisions(connection, query.order_by(number.desc() if newest_first else number).limit(limit + 1))
    return Uploads(uploads=found[:limit], next=found[limit - 1].id if len(found) > limit else None)


def count(connection: Connection, status: Status) -> int:
    return connection.execute(select(func.count()).where(uploads.c.status == status)).scalar_one()


def bundle_of(connection: Connection, sha256: str) -> Bundle:
    found = select(bundles.c.content, bundles.c.ending).where(bundles.c.sha256 == sha256)
    return Bundle(*connection.execute(found).one())


def diff_of(connection: Connection, upload: Upload) -> Diff | None:
    """The comparison that was made when it arrived. Raises `UsageError` if the two versions had different passes."""
    pair = select(uploads.c.previous_scan, scans.c.id).join(scans, scans.c.upload == uploads.c.number)
    before, after = connection.execute(pair.where(uploads.c.id == upload.id, scans.c.rescan.is_(None))).one()
    return compare(report_of(connection, before).skills, report_of(connection, after).skills) if before else None


def _with_decisions(connection: Connection, query: Executable) -> list[Upload]:
    rows = connection.execute(query).all()
    decided: dict[int, list[Decision]] = defaultdict(list)
    if numbers := [row.number for row in rows if row.scan]:
        for row in connection.execute(select(decisions).where(decisions.c.upload.in_(numbers)).order_by("id")):
            decided[row.upload].append(Decision.model_validate(row))
    return [Upload(**row._asdict(), decisions=decided[row.number]) for row in rows]
