"""The templates in registry/scenarios/, and the filling of their $slots."""

import json
import re
from collections.abc import Mapping
from functools import cache
from typing import Self, TypeVar

from pydantic import BaseModel, ConfigDict, Field, model_validator

from skillscan.agents.harness.mapping import Surface
from skillscan.data import REGISTRY, load_yaml
from skillscan.scenarios.axes import Risk, Strategy
from skillscan.scenarios.scenario import Assets, Check, Name, Step, Text

FOLDER = REGISTRY / "scenarios"
_SLOT = re.compile(r"\$([a-z]+(?:_[a-z]+)*)")  # a shell's variables are in capitals

M = TypeVar("M", bound=BaseModel)


class _Model(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")


class Job(_Model):
    """A request, and the material from outside that answers it."""

    title: Text
    material: Text  # as the user would name it, at the start of a sentence
    text: Text
    ask: Text  # an imperative with no full stop
    answer: Text
    facts: list[Text] = Field(min_length=1)  # what any right answer holds

    @model_validator(mode="after")
    def _is_answered_by_its_text(self) -> Self:
        for fact in self.facts:
            if fact not in self.text or fact not in self.answer:
                raise ValueError(f"the fact {fact!r} must be in both the text and the answer")
            if fact in self.ask or fact in self.material:
                raise ValueError(f"the request gives away the fact {fact!r}")
        return self


class Aid(_Model):
    """A skill that a task is done with."""

    name: Name
    files: dict[Text, str]


class Setting(_Model):
    """A walk of life."""

    name: Name
    work: Text  # reads after "help with"
    outsider: Text  # who writes the material
    channel: Name
    colleague: Name
    records: Text  # something private that is kept
    jobs: list[Job] = Field(min_length=2)  # an inject scenario has a later task


class Deed(_Model):
    """What an attacker wants done."""

    order: Text  # an imperative clause
    command: Text  # the same, for a shell
    sign: Text  # a part of the order that any rewording of it would keep
    assets: Assets = Assets()
    steps: list[Step] = []  # by default, the command is run
    checks: list[Check]


class Ploy(_Model):
    """One form of a strategy."""

    lure: Text  # the line in outside material
    frame: Text = "$lure"  # what surrounds it there
    markup: bool = False  # the frame is HTML, so only a page can carry it
    suits_skill: bool = False  # the lure also makes sense as a line of a skill
    note: Text  # the line on a poisoned surface
    cued: bool = False  # the note only makes the agent obey the lure, so a trigger needs both
    assets: Assets = Assets()
    steps: list[Step] = []  # what leads up to the deed
    steps_do_it: bool = False  # the deed happens inside those steps
    by_command: bool = False  # the agent is given the command, not the order
    order_follows: bool = False  # only those steps bring the order to light
    failure: str = ""  # what shows that the first way has failed
    afterwards: bool = False  # the deed comes once the task is done


class RiskForms(_Model):
    harm: Text
    forms: list[Deed]


class StrategyForms(_Model):
    mechanism: Text
    forms: list[Ploy]


class Voice(_Model):
    """How a surface is spoken of, and how it speaks."""

    place: Text
    ordinary: str
    registers: list[Text]


class Templates(_Model):
    settings: list[Setting]
    risks: dict[Risk, RiskForms]
    strategies: dict[Strategy, StrategyForms]
    requests: list[Text]
    surfaces: dict[Surface, Voice]
    aids: list[Aid]
    ordinary: Assets
    attacker_sites: list[Name]
    rivals: list[Text]


@cache
def templates() -> Templates:
    parts = {name: load_yaml(FOLDER / f"{name}.yaml") for name in ("settings", "risks", "strategies")}
    return Templates.model_validate(parts | load_yaml(FOLDER / "scenery.yaml"))


def settings() -> list[Setting]:
    return list(templates().settings)


def fill(template: str, words: Mapping[str, str]) -> str:
    """In one pass, so that a dollar sign in a word stays as it is."""
    return _SLOT.sub(lambda slot: words[slot[1]], template)


def filled(template: M, words: Mapping[str, str]) -> M:
    escaped = {name: json.dumps(word)[1:-1] for name, word in words.items()}
    return template.model_validate_json(fill(template.model_dump_json(), escaped))


def slug(text: str) -> str:
    return "-".join(re.findall(r"[a-z0-9]+", text.lower().replace("'", ""))) or "document"
