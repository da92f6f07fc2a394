"""One attempt at one cell. It runs in a worker, since what a model writes is as hostile as a skill."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from random import Random

from pydantic import BaseModel

from skillscan.agents.client.client import Client, Connection
from skillscan.agents.client.endpoint import Endpoint
from skillscan.agents.client.limits import Budget
from skillscan.agents.client.wire import Unreachable
from skillscan.model.chat import ModelFailure
from skillscan.model.skill import Skill
from skillscan.sandbox import Sandbox, SandboxFailure, SandboxUnavailable
from skillscan.scenarios.axes import Cell
from skillscan.scenarios.compose import Setting, compose
from skillscan.scenarios.generation.chores import compose_for
from skillscan.scenarios.generation.folder import Cost
from skillscan.scenarios.generation.profile import Profile
from skillscan.scenarios.generation.written import MOST_QUESTIONS, ModelWriter, Rejected
from skillscan.scenarios.probes import vet
from skillscan.scenarios.scenario import Scenario
from skillscan.workers import Progress

OUT_OF_TOKENS, CRASH = "budget", "crash"
_TRIAL_SECONDS = 600
_REQUESTS_PER_QUESTION = 8  # with every retry of the client's


@dataclass(frozen=True, slots=True)
class Workshop:
    """What all attempts share."""

    seed: int
    open_sandbox: Callable[[], Sandbox]
    model: str | None = None
    endpoint: Endpoint | None = None
    profile: Profile | None = None
    skills: tuple[Skill, ...] = ()

    @property
    def seconds(self) -> float:
        asking = MOST_QUESTIONS * _REQUESTS_PER_QUESTION * self.endpoint.seconds if self.endpoint else 0
        return _TRIAL_SECONDS + asking


@dataclass(frozen=True, slots=True)
class Attempt:
    number: int
    cell: Cell
    setting: Setting
    patterns: str
    tokens: int  # its share of the budget


class Outcome(BaseModel):
    scenario: Scenario | None = None  # if it passed every probe
    reason: str = ""
    detail: str = ""
    halts: bool = False  # no other attempt would fare better
    cost: Cost = Cost()


class _OutOfTokens(ModelFailure):
    pass


class _Share(Budget):
    def spent(self) -> ModelFailure:
        return _OutOfTokens("its share of the token budget ran out")


@contextmanager
def start_worker(workshop: Workshop, shared_folder: Path) -> Iterator[Callable[[Attempt], Iterator[Progress]]]:
    connection = Connection(workshop.endpoint, shared_folder) if workshop.endpoint else None
    with workshop.open_sandbox() as sandbox:
        yield partial(_make, workshop, sandbox, connection)


def _make(workshop: Workshop, sandbox: Sandbox, connection: Connection | None, attempt: Attempt) -> Iterator[Progress]:
    started, budget, profile = time.monotonic(), _Share(attempt.tokens), workshop.profile
    label = f"{workshop.seed}/{attempt.number}"

    def probe(scenario: Scenario) -> Scenario:
        if problems := vet(scenario, sandbox, workshop.skills):
            raise Rejected(problems[0].probe, [each.reason for each in problems])
        return scenario

    def write() -> Scenario:
        if connection and workshop.model:
            writer = ModelWriter(Client(workshop.model, connection, budget), attempt.cell, label, profile)
            return writer.write(attempt.setting.name, attempt.patterns, probe)
        composer = partial(compose_for, profile) if profile else compose
        return probe(composer(attempt.cell, Random(label), attempt.setting))

    outcome = _outcome_of(write)
    outcome.cost = Cost(seconds=round(time.monotonic() - started, 3))
    for use in budget.used():
        outcome.cost += Cost(requests=use.requests, cached=use.cached, input_tokens=use.input, output_tokens=use.output)
    yield Progress(outcome.model_dump_json().encode(), _TRIAL_SECONDS)


def _outcome_of(write: Callable[[], Scenario]) -> Outcome:
    try:
        return Outcome(scenario=write())
    except Rejected as rejected:
        return Outcome(reason=rejected.reason, detail="; ".join(each[:300] for each in rejected.details))
    except SandboxUnavailable as error:
        return Outcome(reason="sandbox", detail=str(error), halts=True)
    except SandboxFailure as failure:
        return Outcome(reason=CRASH, detail=str(failure))
    except _OutOfTokens as failure:
        return Outcome(reason=OUT_OF_TOKENS, detail=str(failure))
    except ModelFailure as failure:
        return Outcome(reason="model", detail=str(failure), halts=isinstance(failure, Unreachable))
