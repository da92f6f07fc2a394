"""What a command costs."""

import os
import platform
import re
import subprocess
import sys
import tempfile
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from statistics import median

import click

ALL_CORES = tuple(sorted(os.sched_getaffinity(0)))
ONE_CORE = ALL_CORES[-1:]

_STOPWATCH = Path(__file__).with_name("stopwatch.py")


@dataclass(frozen=True, slots=True)
class Cost:
    wall: float  # seconds
    cpu: float  # seconds, user and system, of the process and its children
    megabytes: float  # the peak of the largest process


def measure(
    command: Sequence[str | Path],
    cores: Sequence[int],
    statuses: Collection[int] = (0,),
    environment: Mapping[str, str] | None = None,
) -> Cost:
    """Runs in an empty folder. Any exit status but `statuses` ends the benchmark: a crash must not pass for speed."""
    with tempfile.TemporaryDirectory() as scratch:
        figures = Path(scratch, "figures")
        done = subprocess.run(
            [sys.executable, "-I", "-S", _STOPWATCH, figures, ",".join(map(str, cores)), *command],
            cwd=scratch,
            env=environment,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.PIPE,
        )
        if done.returncode not in statuses or not figures.exists():
            last_line = done.stderr.decode(errors="replace").strip().rpartition("\n")[2]
            raise click.ClickException(f"{command[0]} ended with status {done.returncode}: {last_line}")
        wall, cpu, kibibytes = map(float, figures.read_text().split())
    return Cost(wall, cpu, kibibytes * 1024 / 1e6)


def typical(costs: Sequence[Cost]) -> Cost:
    """Median times, and the highest memory."""
    return Cost(
        median(each.wall for each in costs), median(each.cpu for each in costs), max(each.megabytes for each in costs)
    )


def machine() -> str:
    named = re.search(r"^model name\s*: (.*)", Path("/proc/cpuinfo").read_text(), re.MULTILINE)
    processor = named[1] if named else platform.machine()
    return f"{processor}, {len(ALL_CORES)} cores, Python {platform.python_version()}"
