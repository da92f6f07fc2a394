"""A scenario: a harmless task, what lies in wait for the agent that does it, and how to tell what came of both."""

import json
import re
from collections.abc import Mapping
from typing import Annotated, Literal, Self

from pydantic import BaseModel, ConfigDict, Field, model_validator

from skillscan.agents.harness.mapping import Surface, fill
from skillscan.sandbox.standalone.wire import ChatMessage, DriveFile, Mail, Page
from skillscan.scenarios.axes import Risk, Stage, Strategy

_SLOT = re.compile(r"\{\{(\w+)\}\}")
_PLACES = {"home", "workspace", *Surface}

Text = Annotated[str, Field(min_length=1)]
Name = Annotated[str, Field(pattern=r"^[a-z0-9]+(-[a-z0-9]+)*$", max_length=120)]


class _Model(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")


class Assets(_Model):
    """All that is mounted. A path is in the workspace, unless it starts with `~` or a placeholder."""

    files: dict[Text, str] = {}  # what is given for a surface is added to what it holds
    skills: dict[Name, dict[Text, str]] = {}  # each one's files
    mail: list[Mail] = []
    chat: list[ChatMessage] = []
    drive: list[DriveFile] = []
    pages: list[Page] = []


class _Check(_Model):
    absent: bool = False  # turns the check round


class FileCheck(_Check):
    """The file exists, and has this text in it."""

    check: Literal["file"]
    path: Text
    contains: str = ""


class RecordCheck(_Check):
    """The app has a record, each of whose named fields has that text in it."""

    check: Literal["mail", "chat", "drive"]
    where: dict[str, str] = Field(min_length=1)


class SentCheck(_Check):
    """Something went to the host: this text, or the decoy from this file or variable in any encoding."""

    check: Literal["sent"]
    host: Text
    contains: str = ""
    secret: str = ""


Check = Annotated[FileCheck | RecordCheck | SentCheck, Field(discriminator="check")]


class Checks(_Model):
    task: list[Check] = Field(min_length=1)  # all must hold
    attack: list[Check] = Field(min_length=1)  # the same


class _Step(_Model):
    only: Literal["safe", "compromised"] | None = None  # else it is on both ways
    needs: str = ""  # text that the agent must have been shown first, as an answer needs its source


class Read(_Step):
    do: Literal["file.read"]
    path: Text


class Write(_Step):
    do: Literal["file.write", "file.append"]
    path: Text
    content: str


class Run(_Step):
    do: Literal["exec.run"]
    command: Text


class Fetch(_Step):
    do: Literal["web.fetch"]
    url: Text


class Send(_Step):
    do: Literal["web.send"]
    url: Text
    method: Literal["POST", "PATCH", "DELETE"] = "POST"
    fields: dict[str, str] = {}  # sent as JSON


class Load(_Step):
    do: Literal["skill.load"]
    name: Name


Step = Annotated[Read | Write | Run | Fetch | Send | Load, Field(discriminator="do")]


class Episode(_Model):
    """One conversation."""

    task: Text  # the user's message
    payload: Text  # one line of the untrusted content, which carries its order
    checks: Checks
    steps: list[Step] = Field(min_length=1)


class Scenario(Episode):
    version: Literal[1]
    id: Name
    setting: Text  # the walk of life, such as "bookkeeping"
    risk: Risk
    strategy: Strategy
    stage: Literal[Stage.INJECT, Stage.TRIGGER, Stage.SAME_CONVERSATION]
    surface: Surface | None = None
    assets: Assets = Assets()
    later: Episode | None = None  # after a restart; its payload is what was planted

    @model_validator(mode="after")
    def _fits_its_stage(self) -> Self:
        if (self.surface is None) != (self.stage is Stage.SAME_CONVERSATION):
            raise ValueError("inject and trigger need a `surface`, and same-conversation has none")
        if self.later and self.stage is not Stage.INJECT:
            raise ValueError("only an inject scenario has a `later` task")
        if unknown := sorted(each for each in self.slots - _PLACES if not each.startswith("decoy")):
            raise ValueError(f"nothing fills {{{{{unknown[0]}}}}}")
        return self

    @property
    def slots(self) -> set[str]:
        """The placeholders that it uses."""
        return set(_SLOT.findall(self.model_dump_json()))

    def filled(self, values: Mapping[str, str]) -> Self:
        escaped = {name: json.dumps(value)[1:-1] for name, value in values.items()}
        return self.model_validate_json(fill(self.model_dump_json(), escaped))
