"""Starts a machine's workers, and replaces those that die."""

import pickle
import secrets
import shutil
import socket
import subprocess
import sys
import tempfile
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from sqlalchemy import Engine
from sqlalchemy.exc import SQLAlchemyError

from skillscan.pipeline import Setup
from skillscan.service.background import log
from skillscan.service.models import Worker
from skillscan.service.store import leases
from skillscan.service.work.orders import Orders
from skillscan.service.work.reuse import setup_digest
from skillscan.workers import cores

# A new interpreter and no fork, so nothing in the caller's memory, such as the signing key, is in a worker's.
_COMMAND = [sys.executable, "-P", "-c", "from skillscan.service.work.worker import main; main()"]
_CHECK_SECONDS = 0.5
_STOP_SECONDS = 10


def check_sandbox(setup: Setup) -> None:
    """Raises `SandboxUnavailable` or `SandboxFailure` if every audit here would end `incomplete`."""
    if setup.open_sandbox:
        from skillscan.sandbox.backend import Scene

        with setup.open_sandbox() as sandbox, sandbox.session(Scene()) as session:
            session.run("true")


@contextmanager
def crew(engine: Engine, setup: Setup, lease_seconds: int) -> Iterator[None]:
    """They work while the block lasts."""
    digest, size, stopping = setup_digest(setup), setup.options.jobs or cores(), threading.Event()
    with engine.connect() as connection:
        if others := sum(each.setup != digest for each in leases.alive(connection)):
            log.warning("workers with another scanner, rules, policy, passes or model than these: %d", others)
    with tempfile.TemporaryDirectory(prefix="skillscan-", ignore_cleanup_errors=True) as shared:

        def new_orders() -> Orders:
            worker = Worker(id=f"{socket.gethostname()}-{secrets.token_hex(4)}", setup=digest)
            return Orders(worker, engine.url, setup, lease_seconds, Path(tempfile.mkdtemp(dir=shared)), Path(shared))

        keepers = [threading.Thread(target=_keep, args=(engine, new_orders, stopping)) for _ in range(size)]
        for each in keepers:
            each.start()
        try:
            log.info("workers started: %d, with the set-up %s", size, digest)
            yield
        finally:
            stopping.set()
            for each in keepers:
                each.join()


def _keep(engine: Engine, new_orders: Callable[[], Orders], stopping: threading.Event) -> None:
    while not stopping.is_set():
        try:
            _run_worker(engine, new_orders(), stopping)
        except OSError as error:
            log.error("cannot start a worker: %s", error)
        stopping.wait(_CHECK_SECONDS)


def _run_worker(engine: Engine, orders: Orders, stopping: threading.Event) -> None:
    process = subprocess.Popen(_COMMAND, stdin=subprocess.PIPE)
    assert process.stdin
    with suppress(BrokenPipeError), process.stdin:
        pickle.dump(orders, process.stdin)
        process.stdin.flush()
        while process.poll() is None and not stopping.wait(_CHECK_SECONDS):
            pass
    with suppress(subprocess.TimeoutExpired):
        process.wait(_STOP_SECONDS)
    process.kill()
    status = process.wait()
    if not stopping.is_set():
        log.warning("worker %s ended with status %d; starting another", orders.worker.id, status)
    shutil.rmtree(orders.folder, ignore_errors=True)
    # Its lease would run out in any case. This only spares its job the wait.
    with suppress(SQLAlchemyError), engine.begin() as connection:
        leases.give_up(connection, orders.worker.id)
