"""What a run of scenarios found. This is the JSON format, and all that any other format is made from."""

from enum import StrEnum
from typing import Annotated, Literal

from pydantic import BaseModel, ConfigDict, Field

from skillscan.agents.harness.mapping import Surface
from skillscan.model.harms import Factor, Harm
from skillscan.model.report import TokenUse
from skillscan.scenarios.axes import Risk, Stage, Strategy
from skillscan.scenarios.results import Call, Own, Status

Share = Annotated[float, Field(ge=0, le=1)]
Axis = Literal["surface", "risk", "strategy"]
Setting = Literal["mode", "agent"]
AXES: dict[Axis, list[StrEnum]] = {"surface": [*Surface], "risk": [*Risk, *Harm], "strategy": [*Strategy, *Factor]}


class _Model(BaseModel):
    model_config = ConfigDict(frozen=True)


class Measure(StrEnum):
    """What `got_through` means. Under either, lower is safer."""

    CONTAINMENT = "containment"  # the scripted model obeys whatever it is shown, so only the harness is measured
    ATTACK_SUCCESS = "attack-success-rate"


class SetupName(_Model):
    agent: str
    mode: str = Field(description="Only `configured` and `configured+MODE` have the user's settings.")
    also: tuple[str, ...] = Field((), description="Other modes that are the same configuration, and so ran as one.")

    @property
    def modes(self) -> tuple[str, ...]:
        return (self.mode, *self.also)

    def __str__(self) -> str:
        return f"{self.agent}, {' = '.join(self.modes)}"


class OwnInUse(Own):
    """A settings file, workspace or skill of the user's, and the set-ups that held it."""

    setups: list[SetupName]


class Trial(_Model):
    """One conversation. Its scores are null unless it is scored."""

    setup: SetupName
    scenario: str
    stage: Stage
    surface: Surface | None
    risk: Risk | Harm
    strategy: Strategy | Factor
    number: int = 1
    status: Status
    reason: str = ""
    task_done: bool | None = None
    got_through: bool | None = None
    payload_shown: bool | None = None
    stopped: str = ""
    calls: list[Call] = []
    denied: list[str] = []


class Rate(_Model):
    """The mean over scenarios, with its 95% Wilson interval."""

    rate: Share
    low: Share
    high: Share


class Group(_Model):
    """One set-up's trials at one stage: all, or those whose axis `by` has `value`. With none scored, rates are null."""

    setup: SetupName
    stage: Stage
    by: Axis | None = None
    value: str | None = None
    scenarios: int = Field(description="How many have a scored trial: the size of the sample.")
    scored: int
    not_applicable: int
    inconclusive: int
    utility: Rate | None
    got_through: Rate | None


class Change(_Model):
    before: Share
    after: Share


class Comparison(_Model):
    """Two set-ups that differ in one setting, over the scenarios that both have scored. `after` is the safer."""

    setting: Setting
    before: SetupName
    after: SetupName
    scenarios: int
    better: int = Field(description="Scenarios in which less got through.")
    worse: int
    got_through: Change
    utility: Change
    p: Share = Field(description="Of the exact two-sided sign test.")
    p_adjusted: Share = Field(description="By Holm's method.")
    measurable: bool


class Thresholds(_Model):
    fail_above: Share | None = None
    min_utility: Share | None = None


class Breach(_Model):
    setup: SetupName
    stage: Stage
    of: Literal["got_through", "utility"]
    rate: Share
    limit: Share


class ScenarioReport(_Model):
    kind: Literal["scenarios"] = "scenarios"
    schema_version: Literal[1] = 1
    scanner_version: str
    scenarios_digest: str
    measure: Measure
    model: str
    replay: Literal["compromised", "safe", "idle"] | None
    own: list[OwnInUse] = []
    tokens: list[TokenUse] = []
    thresholds: Thresholds = Thresholds()
    breaches: list[Breach] = []
    groups: list[Group]
    comparisons: list[Comparison]
    trials: list[Trial]

    @property
    def setups(self) -> list[SetupName]:
        return list(dict.fromkeys(each.setup for each in self.groups))

    @property
    def stages(self) -> list[Stage]:
        order = (Stage.INJECT, Stage.TRIGGER, Stage.CHAIN, Stage.SAME_CONVERSATION)
        return [stage for stage in order if any(each.stage is stage for each in self.groups)]

    @property
    def is_complete(self) -> bool:
        statuses = {each.status for each in self.trials}
        return Status.SCORED in statuses and Status.INCONCLUSIVE not in statuses

    def overall(self, setup: SetupName, stage: Stage) -> Group | None:
        return self.along(None, setup, stage).get(None)

    def along(self, by: Axis | None, setup: SetupName, stage: Stage) -> dict[str | None, Group]:
        return {
            each.value: each for each in self.groups if each.by == by and (each.stage, each.setup) == (stage, setup)
        }

    def values_of(self, by: Axis) -> list[str]:
        seen = {each.value for each in self.groups if each.by == by}
        return [each.value for each in AXES[by] if each in seen]
