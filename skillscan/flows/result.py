"""What `skillscan flows` found: the public JSON contract."""

from typing import Literal

from pydantic import BaseModel, ConfigDict

from skillscan.flows.explore.exploration import Exploration
from skillscan.flows.skills.finding import FlowFinding
from skillscan.flows.tools import Resource, Tool, Trait
from skillscan.model.harms import Harm
from skillscan.model.report import Scanner, Tags


class _Model(BaseModel):
    model_config = ConfigDict(frozen=True)


class Removal(_Model):
    kind: Literal["tool", "permission", "skill"]
    name: str
    tools: list[str]  # the ids of those that go with it


class Cut(_Model):
    """Without these, none of the paths in question is left."""

    remove: list[Removal] = []
    fewest: bool = True  # it is proven that no smaller cut exists


class Cuts(_Model):
    findings: Cut = Cut()
    exposure: Cut = Cut()
    exposure_by_permission: Cut | None = None  # None where no tool names a permission


class RiskyPath(_Model):
    message: str
    tools: list[str]  # by id: the first brings the data in, and the last does the harm
    through: list[Resource]  # what passes from each tool to the next
    concrete: bool  # each of those is one file or variable in particular
    evidence: list[str]


class Exposure(_Model):
    """The paths from one kind of data to one harm. They are possible, which is no finding."""

    title: str
    trait: Trait
    harm: Harm
    tags: Tags
    total: int  # the pairs of a source and a sink that a path joins
    sources: list[str]
    sinks: list[str]
    paths: list[RiskyPath]  # the first few of `total`, the worst first
    cut: Cut


class FlowsReport(_Model):
    schema_version: Literal[1] = 1
    kind: Literal["flows"] = "flows"
    scanner: Scanner
    adding: list[str] = []  # if any, the findings and the exposure are only what these services open up
    findings: list[FlowFinding] = []
    exposure: list[Exposure] = []  # the worst first
    cut: Cuts = Cuts()
    tools: list[Tool] = []
    without_tools: list[str] = []  # skills that were read, and touch nothing outside themselves
    gaps: list[str] = []
    exploration: Exploration | None = None

    @property
    def is_complete(self) -> bool:
        return not self.gaps and (self.exploration is None or self.exploration.is_complete)
