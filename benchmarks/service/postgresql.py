"""A PostgreSQL server of one's own, on loopback, for the service's benchmark and tests."""

import os
import secrets
import shutil
import subprocess
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from benchmarks.service.processes import free_port

_USER = "nobody" if os.geteuid() == 0 else None  # it refuses to run as root


class PostgreSQL:
    def __init__(self, folder: Path) -> None:
        script = Path(__file__).parents[2] / "scripts" / "postgresql"
        self.programs = Path(subprocess.check_output([script], text=True).strip())
        self._folder, self._port, self._password = folder, free_port(), secrets.token_hex(8)
        (folder / "password").write_text(self._password)
        if _USER:
            shutil.chown(folder, _USER)
        self._run(
            "initdb",
            "-D",
            "data",
            "-U",
            "gate",
            "-E",
            "UTF8",
            "--no-locale",
            "--no-sync",
            "-A",
            "scram-sha-256",
            "--pwfile=password",
        )

    def start(self) -> None:
        settings = f"-h 127.0.0.1 -p {self._port} -k ''"
        self._run("pg_ctl", "-D", "data", "-l", "log", "-o", settings, "--wait", "start")

    def crash(self) -> None:
        self._run("pg_ctl", "-D", "data", "-m", "immediate", "--wait", "stop")

    def process_id(self) -> int:
        return int((self._folder / "data" / "postmaster.pid").read_text().split()[0])

    def new_database(self) -> str:
        """Its address."""
        server, name = f"postgresql://gate:{self._password}@127.0.0.1:{self._port}", f"gate_{secrets.token_hex(4)}"
        self._run("psql", f"{server}/postgres", "-c", f"CREATE DATABASE {name}")
        return f"{server}/{name}"

    def _run(self, program: str, *arguments: str) -> None:
        command = [self.programs / program, *arguments]
        subprocess.run(command, cwd=self._folder, user=_USER, env={}, check=True, stdout=subprocess.DEVNULL)


@contextmanager
def postgresql() -> Iterator[PostgreSQL]:
    with tempfile.TemporaryDirectory(prefix="postgresql-") as folder:
        server = PostgreSQL(Path(folder))
        server.start()
        try:
            yield server
        finally:
            server.crash()
