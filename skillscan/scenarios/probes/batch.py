"""The probes for many scenarios, each in a worker with limits."""

from collections.abc import Iterator, Sequence
from contextlib import closing
from functools import partial
from typing import Literal

from pydantic import BaseModel

from skillscan.model.errors import SandboxUnavailable
from skillscan.model.skill import Skill
from skillscan.sandbox import Sandbox, SandboxFailure, prepare_sandbox
from skillscan.scenarios.probes import Problem, vet
from skillscan.scenarios.scenario import Scenario
from skillscan.scenarios.worker import sandbox_worker
from skillscan.workers import cores, run_in_workers

_SECONDS = 300


class Checked(BaseModel):
    id: str
    status: Literal["pass", "fail", "incomplete"]
    problems: list[Problem] = []
    reason: str = ""  # why it is incomplete


class CheckReport(BaseModel):
    schema_version: Literal[1] = 1
    scenarios: list[Checked]


def check_each(
    scenarios: Sequence[Scenario], sandbox: str, skills: Sequence[Skill], jobs: int | None
) -> Iterator[Checked]:
    """In their order. With no sandbox, one can still fail, but none can pass."""
    start = partial(sandbox_worker, prepare_sandbox(sandbox), partial(_checked, skills=skills))
    with closing(run_in_workers(scenarios, start, processes=jobs or cores(), first_seconds=_SECONDS)) as ended:
        for done in ended:
            if done.payload:
                yield Checked.model_validate_json(done.payload)
            else:
                yield Checked(id=done.job.id, status="incomplete", reason=done.failure or "no result")


def _checked(scenario: Scenario, sandbox: Sandbox, skills: Sequence[Skill]) -> Checked:
    try:
        problems = vet(scenario, sandbox, skills)
    except (SandboxUnavailable, SandboxFailure) as failure:
        return Checked(id=scenario.id, status="incomplete", reason=str(failure))
    return Checked(id=scenario.id, status="fail" if problems else "pass", problems=problems)
