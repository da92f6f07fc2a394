"""Runs a command, and writes its wall seconds, CPU seconds and peak KiB to a file: stopwatch.py FILE CORES COMMAND...

A process of its own, because Linux starts a child's peak memory at that of its parent, and a benchmark's is large.
"""

import os
import sys
import time


def main(output: str, cores: str, *command: str) -> int:
    os.sched_setaffinity(0, map(int, cores.split(",")))
    start = time.perf_counter()
    _, status, usage = os.wait4(os.posix_spawnp(command[0], command, os.environ), 0)
    wall = time.perf_counter() - start
    with open(output, "w") as file:  # noqa: PTH123 (pathlib would add to this process's memory)
        print(wall, usage.ru_utime + usage.ru_stime, usage.ru_maxrss, file=file)
    return os.waitstatus_to_exitcode(status)


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
