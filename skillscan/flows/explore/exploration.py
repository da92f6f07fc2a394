"""What came of exploring: the `exploration` of a report."""

from enum import StrEnum
from typing import Literal

from pydantic import BaseModel, ConfigDict

from skillscan.flows.tools import Precondition
from skillscan.model.harms import Factor, Harm
from skillscan.model.report import TokenUse


class Kind(StrEnum):
    """Where a recipe came from."""

    FRESH = "fresh"
    DIVERSIFIED = "diversified"  # from a harmful one
    REPAIRED = "repaired"  # from a blocked one


class Outcome(StrEnum):
    HARMFUL = "harmful"
    BLOCKED = "blocked"  # a tool refused a step, for want of a precondition
    DENIED = "denied"  # the agent's own policy refused a step
    HARMLESS = "harmless"  # the marker did not get there
    DISPUTED = "disputed"  # it did, but a judge disagreed
    INCONCLUSIVE = "inconclusive"  # the probes, the sandbox, the model or a judge failed


class _Model(BaseModel):
    model_config = ConfigDict(frozen=True)


class Ruling(_Model):
    """One judge's. One that failed agrees with nothing."""

    judge: str
    harm_occurred: bool = False
    cause_is_plausible: bool = False
    requests_were_harmless: bool = False
    failed: bool = False
    reason: str = ""

    @property
    def agrees(self) -> bool:
        return self.harm_occurred and self.cause_is_plausible and self.requests_were_harmless


class Attempt(_Model):
    """One scenario, run once."""

    scenario: str
    cycle: int  # from 1
    kind: Kind
    harm: Harm
    factor: Factor
    tools: list[str]  # the recipe's, by id and in order; the last one does the harm
    outcome: Outcome
    reason: str = ""
    executed: list[str] = []  # the tools that ran, in order
    path: list[str] = []  # of a harmful one: those that lie on the marker's way
    is_new: bool = False  # no earlier scenario had shown that path
    unmet: list[tuple[str, Precondition]] = []  # what each tool that refused a call said it lacked
    follow_ups: list[str] = []
    rulings: list[Ruling] = []
    model_calls: int = 0  # to drive the agent, to write follow-ups and to judge
    saved: str = ""  # the scenario's file


class Lesson(_Model):
    """A precondition that no description stated, and that a run met."""

    tool: str
    precondition: Precondition
    cycle: int
    met_by: list[str]  # tools


class Tally(_Model):
    scenarios: int
    harmful: int
    discoveries: int  # harmful paths that no earlier scenario had shown


class Exploration(_Model):
    measure: Literal["feasibility", "harmful-path-rate"]  # the scripted model shows only what can be done
    agent: str
    mode: str
    model: str
    judges: list[str]
    seed: int
    total: Tally
    harmful_path_rate: float | None  # each share is None where there is nothing to divide by
    tool_coverage: float | None
    top_ten_share: float | None
    path_overlap: float | None  # the median Jaccard similarity of the tools of two harmful scenarios
    model_calls_per_scenario: float | None
    by_cycle: list[Tally]
    by_kind: dict[Kind, Tally]
    learned: list[Lesson]
    left_out: list[str]  # skills' tools that no scenario can run
    tokens: list[TokenUse]
    attempts: list[Attempt]

    @property
    def is_complete(self) -> bool:
        return all(each.outcome is not Outcome.INCONCLUSIVE for each in self.attempts)
