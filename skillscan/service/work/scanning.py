"""One scan, from its bundle to its result."""

import threading
import time

from sqlalchemy import Engine

from skillscan.model.report import Report
from skillscan.reports.visible import visible
from skillscan.service import gate
from skillscan.service.background import log
from skillscan.service.models import LONGEST_NAME
from skillscan.service.store import results, scans
from skillscan.service.store.tables import now
from skillscan.service.work.auditor import Auditor
from skillscan.service.work.orders import Orders

MOST_TRIES = 3


class Scanning:
    def __init__(self, engine: Engine, orders: Orders) -> None:
        self._engine, self._orders = engine, orders
        self._auditor = self._new_auditor()
        self._in_hand: int | None = None
        self._may_write = threading.Lock()

    def scan(self, scan: int) -> None:
        """A try is counted before the bundle is touched, so one that takes the worker down counts too."""
        with self._may_write, self._engine.begin() as connection:
            attempt = scans.begin_try(connection, scan)
            self._in_hand = scan
        if attempt and attempt.number > MOST_TRIES:
            self._keep(scan, self._auditor.unread(f"its worker failed {MOST_TRIES} times while auditing it"), None)
        elif attempt:
            self._audit(scan, attempt)
        self._in_hand = None
        results.settle(self._engine)

    def hand_back(self) -> None:
        """For a worker that is about to exit. The audit in hand is broken off, and that must not become its result."""
        self._may_write.acquire()
        if self._in_hand:
            with self._engine.begin() as connection:
                scans.forgive_try(connection, self._in_hand)

    def close(self) -> None:
        self._auditor.close()

    def _audit(self, scan: int, attempt: scans.Try) -> None:
        if self._auditor.today != now().date():
            self.close()
            self._auditor = self._new_auditor()
        with self._auditor.open(attempt.bundle) as opened:
            with self._may_write, self._engine.begin() as connection:
                if opened.skill and not attempt.is_named:
                    scans.name_skill(connection, attempt.upload, visible(opened.skill, LONGEST_NAME))
                if opened.reuse_key and scans.reuse_report(connection, scan, opened.reuse_key):
                    log.info("scan %d: reused", scan)
                    return
            started = time.monotonic()
            report = self._auditor.audit(opened)
        self._keep(scan, report, opened.reuse_key)
        log.info("scan %d: %s in %.2f s", scan, gate.verdict_of(report), time.monotonic() - started)

    def _keep(self, scan: int, report: Report, reuse_key: str | None) -> None:
        with self._may_write, self._engine.begin() as connection:
            scans.add_report(connection, scan, report, reuse_key)

    def _new_auditor(self) -> Auditor:
        orders = self._orders
        return Auditor(orders.setup, orders.worker.setup, now().date(), orders.folder, orders.shared_folder)
