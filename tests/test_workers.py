import itertools
import multiprocessing
import os
import signal
import subprocess
import sys
import time
from contextlib import closing, contextmanager, nullcontext
from functools import partial

import pytest

from skillscan.workers import Done, KeptWorker, Progress, run_in_workers

MIB = 1024**2


def handle(job):
    yield Progress(b"begun", 0.2 if job in ("hang", "deaf") else 60)
    match job:
        case "raise":
            raise ValueError("bad input")
        case "crash":
            signal.signal(signal.SIGSEGV, signal.SIG_DFL)
            os.kill(os.getpid(), signal.SIGSEGV)
        case "exit":
            sys.exit(7)
        case "memory":
            bytearray(3000 * MIB)
        case "hang":
            time.sleep(60)
        case "deaf":
            signal.signal(signal.SIGTERM, signal.SIG_IGN)
            time.sleep(60)
        case "slow":
            time.sleep(0.3)
        case "large":
            job = "x" * 5 * MIB
        case "pid":
            job = os.getpid()
        case "children":
            child = multiprocessing.get_context("fork").Process(target=int)
            child.start()
            child.join()
            job = subprocess.check_output(["echo", "-n", str(child.exitcode)], text=True)
    yield Progress(str(job).encode(), 60)


def run(jobs, make_handler=partial(nullcontext, handle), processes=2, **options):  # noqa: B008
    return run_in_workers(jobs, make_handler, processes=processes, **options)


@contextmanager
def logged(log):
    with log.open("a", buffering=1) as lines:
        lines.write("enter\n")
        try:
            yield handle
        finally:
            lines.write("leave\n")


def test_results_come_in_job_order():
    jobs = ["slow", *range(50)]
    assert list(run(jobs)) == [Done(job, str(job).encode(), None) for job in jobs]


def test_large_results_and_child_processes():
    assert [done.payload for done in run(["large", "children"])] == [b"x" * 5 * MIB, b"0"]


@pytest.mark.parametrize(
    ("job", "reason"),
    [
        ("raise", "ValueError: bad input"),
        ("crash", "Segmentation fault"),
        ("exit", "exit status 7"),
        ("memory", "memory limit"),
        ("hang", "timed out after 0.2 s"),
        ("deaf", "timed out"),
    ],
)
def test_a_failure_keeps_the_last_payload_and_costs_one_job(job, reason):
    before, failed, after = run(["pid", job, "pid"], processes=1)
    assert failed.payload == b"begun"
    assert reason in failed.failure
    assert (before.failure, after.failure) == (None, None)
    assert before.payload != after.payload


def test_the_first_stage_has_its_own_limit():
    assert list(run([1], partial(time.sleep, 60), first_seconds=0.1)) == [Done(1, None, "timed out after 0.1 s")]


def test_a_context_that_cannot_open_fails_each_job():
    assert ["ValueError" in done.failure for done in run([1, 2, 3], partial(int, "x"))] == [True] * 3


@pytest.mark.parametrize(("jobs", "workers"), [([], 0), ([1], 1), (range(20), 3), (["raise"], 1)])
def test_workers_start_when_needed_and_leave_their_context(tmp_path, jobs, workers):
    (log := tmp_path / "log").touch()
    list(run(jobs, partial(logged, log), processes=3))
    assert sorted(log.read_text().split()) == ["enter"] * workers + ["leave"] * workers


def test_look_ahead_is_bounded_and_closing_stops_the_workers(tmp_path):
    numbers, log = itertools.count(), tmp_path / "log"
    with closing(run(itertools.chain(["slow"], numbers), partial(logged, log), look_ahead=5)) as results:
        next(results)
    assert next(numbers) <= 5
    assert log.read_text().count("leave") == log.read_text().count("enter")
    assert multiprocessing.active_children() == []


def test_spawned_workers(tmp_path):
    (script := tmp_path / "spawned.py").write_text(
        "import contextlib, multiprocessing\n"
        "from skillscan.workers import Progress, run_in_workers\n"
        "def handle(job): yield Progress(job, 60)\n"
        "def make(): return contextlib.nullcontext(handle)\n"
        "if __name__ == '__main__':\n"
        "    spawn = multiprocessing.get_context('spawn')\n"
        "    multiprocessing.get_context = lambda _: spawn\n"
        "    print([done.payload for done in run_in_workers([b'a', b'b'], make, processes=2)])\n"
    )
    assert subprocess.check_output([sys.executable, script], text=True) == "[b'a', b'b']\n"


PARENT = """
import contextlib, os, signal, subprocess, time
from skillscan.workers import run_in_workers

def handle(job):
    subprocess.Popen(["sleep", "100"])
    if job == "deaf":
        signal.signal(signal.SIGTERM, signal.SIG_IGN)
    os.write(1, b"ready\\n")
    yield time.sleep(100)

@contextlib.contextmanager
def make():
    try:
        yield handle
    finally:
        os.write(1, b"left\\n")

signal.signal(signal.SIGINT, signal.default_int_handler)
with contextlib.suppress(KeyboardInterrupt):
    list(run_in_workers(["polite", "deaf"], make, processes=2))
"""


@pytest.mark.parametrize("sent", [signal.SIGINT, signal.SIGTERM, signal.SIGKILL])
def test_workers_and_their_children_die_quietly_with_the_parent(sent):
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "bufsize": 0}
    with subprocess.Popen([sys.executable, "-c", PARENT], start_new_session=True, **pipes) as parent:
        assert [parent.stdout.readline() for _ in range(2)] == [b"ready\n"] * 2
        os.killpg(parent.pid, sent)
        # The pipe ends only when every process that inherited it is gone.
        assert parent.communicate(timeout=60)[0] == b"left\n"


def test_a_kept_worker_stays_until_it_fails_dies_or_has_grown():
    with closing(KeptWorker(partial(nullcontext, handle))) as kept:
        first, same = (kept.run("pid", 60).payload for _ in range(2))
        assert kept.run("crash", 60) == Done("crash", b"begun", "the worker crashed (Segmentation fault)")
        second = kept.run("pid", 60).payload
        os.kill(int(second), signal.SIGKILL)
        os.waitid(os.P_PID, int(second), os.WEXITED | os.WNOWAIT)
        third = kept.run("pid", 60)
    assert first == same and len({first, second, third.payload}) == 3 and third.failure is None
    with closing(KeptWorker(partial(nullcontext, handle), grown_bytes=MIB)) as kept:
        assert kept.run("pid", 60).payload != kept.run("pid", 60).payload
