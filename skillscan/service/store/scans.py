"""A scan, from its queuing to its report. A job may run twice, so each step here may too."""

from enum import StrEnum
from typing import NamedTuple

from sqlalchemy import Connection, select

from skillscan.model.report import Report
from skillscan.service import gate
from skillscan.service.store.tables import bundles, reports, scans, uploads


class Stage(StrEnum):
    QUEUED = "queued"
    AUDITED = "audited"  # it has its report, and `results.settle` has yet to act on that
    SETTLED = "settled"


class Try(NamedTuple):
    number: int
    upload: int
    is_named: bool
    bundle: bytes


def begin_try(connection: Connection, scan: int) -> Try | None:
    """None if the scan has its report already."""
    counted = scans.update().where(scans.c.id == scan, scans.c.stage == Stage.QUEUED).values(tries=scans.c.tries + 1)
    if not (row := connection.execute(counted.returning(scans.c.tries, scans.c.upload)).first()):
        return None
    its_upload = select(uploads.c.skill, bundles.c.content).join(bundles).where(uploads.c.number == row.upload)
    skill, bundle = connection.execute(its_upload).one()
    return Try(row.tries, row.upload, skill is not None, bundle)


def forgive_try(connection: Connection, scan: int) -> None:
    """For a try that the operator ended, through no fault of the bundle's."""
    connection.execute(scans.update().where(scans.c.id == scan, scans.c.tries > 0).values(tries=scans.c.tries - 1))


def name_skill(connection: Connection, upload: int, skill: str) -> None:
    connection.execute(uploads.update().where(uploads.c.number == upload, uploads.c.skill.is_(None)), {"skill": skill})


def reuse_report(connection: Connection, scan: int, reuse_key: str) -> bool:
    """Whether there was one."""
    report = connection.scalar(select(reports.c.id).where(reports.c.reuse_key == reuse_key).order_by("id").limit(1))
    if report is not None:
        _attach(connection, scan, report, reused=True)
    return report is not None


def add_report(connection: Connection, scan: int, report: Report, reuse_key: str | None) -> None:
    """A worker that was taken for dead may finish after all. The first report stands, and the other is dropped."""
    values = {
        "json": report.model_dump_json(),
        "verdict": gate.verdict_of(report),
        "reuse_key": reuse_key if gate.is_complete(report) else None,
    }
    added = connection.execute(reports.insert().returning(reports.c.id), values).scalar_one()
    if not _attach(connection, scan, added, reused=False):
        connection.execute(reports.delete().where(reports.c.id == added))


def report_of(connection: Connection, scan: int) -> Report:
    text = connection.execute(select(reports.c.json).join(scans).where(scans.c.id == scan)).scalar_one()
    return Report.model_validate_json(text)


def _attach(connection: Connection, scan: int, report: int, *, reused: bool) -> bool:
    unaudited = scans.update().where(scans.c.id == scan, scans.c.stage == Stage.QUEUED)
    return bool(connection.execute(unaudited, {"stage": Stage.AUDITED, "report": report, "reused": reused}).rowcount)
