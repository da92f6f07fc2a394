"""A worker process: it takes one job at a time from DBOS's queue, and puts back those of workers that have died.

One at a time, because a bundle that kills its worker then costs no other upload a try.
"""

import os
import pickle
import signal
import sys
import threading
import time
from collections.abc import Callable
from functools import partial
from typing import NoReturn

from dbos import DBOS, DBOSConfig, DBOSPortableJSONSerializer
from sqlalchemy import Engine

from skillscan.service.background import log, repeat, start_log, succeeds
from skillscan.service.store import leases, queue, rescans, results
from skillscan.service.store.database import connect
from skillscan.service.work.orders import Orders
from skillscan.service.work.scanning import Scanning

_POLL_SECONDS = 0.5  # of an idle worker
_RETRY_SECONDS = 2.0
_RENEWALS_PER_LEASE = 5
_TIDY_SECONDS, _TIDIED_AT_ONCE = 60, 500


def main() -> NoReturn:
    """Runs until its standard input closes: the crew has told it to stop, or has died."""
    signal.signal(signal.SIGINT, lambda *_: None)  # Ctrl-C is for the crew
    signal.signal(signal.SIGTERM, lambda *_: sys.exit())
    start_log()
    orders: Orders = pickle.load(sys.stdin.buffer)
    engine = connect(orders.database)
    scanning = Scanning(engine, orders)
    try:
        _start(engine, orders, scanning)
        sys.stdin.buffer.read()
    except Exception:  # noqa: BLE001 (the crew starts another)
        log.exception("a worker could not start")
    finally:
        try:
            signal.signal(signal.SIGTERM, signal.SIG_IGN)
            scanning.hand_back()
        finally:
            # A plain exit would wait for the job in hand, or record it as failed. The auditor follows by itself.
            os._exit(0)


def _start(engine: Engine, orders: Orders, scanning: Scanning) -> None:
    def renew() -> None:
        with engine.begin() as connection:
            leases.renew(connection, orders.worker, orders.lease_seconds)

    config = DBOSConfig(
        name=queue.APPLICATION,
        application_version=queue.VERSION,
        executor_id=orders.worker.id,
        system_database_url=orders.database.render_as_string(),
        system_database_engine=engine,
        serializer=DBOSPortableJSONSerializer(),
        run_migrations=False,
        log_level="WARNING",
    )
    DBOS(config=config)

    @DBOS.step()  # DBOS lets only a step add jobs
    def spread(rescan: int) -> None:
        rescans.spread(engine, queue.Queue(engine), rescan)

    pace = _Pace()
    _register(queue.SCAN, scanning.scan, pace)
    _register(queue.SPREAD, spread, pace)
    renew()  # before it takes a job, or that would look abandoned
    repeat("the lease", renew, orders.lease_seconds / _RENEWALS_PER_LEASE)
    DBOS.launch()
    DBOS.register_queue(queue.QUEUE, worker_concurrency=1, polling_interval_sec=_POLL_SECONDS)
    repeat("the queue", pace.hurry, 0)
    repeat("recovery", partial(_recover, engine), orders.lease_seconds / _RENEWALS_PER_LEASE)
    repeat("tidying", partial(_tidy, engine), _TIDY_SECONDS)


class _Pace:
    """DBOS looks for work at intervals, which would leave a worker idle for most of a queue of quick audits."""

    def __init__(self) -> None:
        self.started, self.ended = threading.Event(), threading.Event()

    def hurry(self) -> None:
        """There is room for the next job only a moment after the last has returned, so this asks a few times."""
        self.ended.wait()
        self.ended.clear()
        self.started.clear()
        for seconds in (0.002, 0.004, 0.008, 0.016, 0.032, 0.064):
            if self.started.wait(seconds):
                return
            DBOS.wake_queue(queue.QUEUE)


def _register(name: str, job: Callable[[int], None], pace: _Pace) -> None:
    """A job never fails: it waits out the database, and a scan gives up on its own after some tries.

    It records its progress in our own tables and is safe to repeat, so it needs none of DBOS's checkpoints.
    """

    @DBOS.workflow(name=name, max_recovery_attempts=None)
    def workflow(row: int) -> None:
        pace.started.set()
        while not succeeds(partial(job, row), f"{name} {row}"):
            time.sleep(_RETRY_SECONDS)
        pace.ended.set()


def _recover(engine: Engine) -> None:
    """Left alone, DBOS keeps a job for the worker that took it, which may never return."""
    taken = DBOS.list_workflows(status="PENDING", load_input=False, load_output=False)
    with engine.connect() as connection:
        alive = {each.id for each in leases.alive(connection)}
    for dead in {each.executor_id for each in taken if each.executor_id} - alive:
        if DBOS.recover_workflows([dead]):
            log.warning("worker %s is gone; its job is queued again", dead)
    results.settle(engine)  # a result that waited for an upload which proved to be of another skill


def _tidy(engine: Engine) -> None:
    """Our own tables hold all that a finished job came to."""
    with engine.begin() as connection:
        leases.remove_expired(connection)
    while ended := DBOS.list_workflows(status="SUCCESS", limit=_TIDIED_AT_ONCE, load_input=False, load_output=False):
        DBOS.delete_workflows([each.workflow_id for each in ended])
        if len(ended) < _TIDIED_AT_ONCE:
            return
        time.sleep(1)
