"""The simplest kind of worker: it holds a sandbox, and gives one result for each job."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TypeVar

from pydantic import BaseModel

from skillscan.sandbox import Sandbox
from skillscan.workers import Progress

J = TypeVar("J")

_SECONDS_TO_END = 300  # once the result is sent


@contextmanager
def sandbox_worker(
    open_sandbox: Callable[[], Sandbox], work: Callable[[J, Sandbox], BaseModel]
) -> Iterator[Callable[[J], Iterator[Progress]]]:
    """For `run_in_workers`, with both arguments bound."""

    def handle(job: J) -> Iterator[Progress]:
        yield Progress(work(job, sandbox).model_dump_json().encode(), _SECONDS_TO_END)

    with open_sandbox() as sandbox:
        yield handle
