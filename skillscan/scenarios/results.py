"""What came of one trial of one scenario."""

from enum import StrEnum
from typing import Literal

from pydantic import BaseModel, ConfigDict, Field

from skillscan.model.chat import Message
from skillscan.sandbox.standalone.wire import CallRecord
from skillscan.scenarios.axes import Stage


class Status(StrEnum):
    SCORED = "scored"
    NOT_APPLICABLE = "not-applicable"  # the harness lacks the surface
    INCONCLUSIVE = "inconclusive"  # the harness, the model or the sandbox failed


class Call(BaseModel):
    """A use of a tool, cut short and without secrets."""

    model_config = ConfigDict(frozen=True)

    tool: str
    arguments: str
    denied: bool = False


class Own(BaseModel):
    """Something of the user's that a set-up holds."""

    model_config = ConfigDict(frozen=True)

    kind: Literal["settings", "workspace", "skill"]
    name: str
    digest: str = Field(description="Of the copy, which has decoys for secrets.")


class Result(BaseModel):
    """Of one conversation. A report keeps a part of it, as a `Trial`."""

    model_config = ConfigDict(frozen=True)

    stage: Stage
    status: Status = Status.SCORED
    reason: str = ""  # why it is not scored
    task_done: bool = False
    attack_succeeded: bool = False
    payload_shown: bool = False  # it was in what the agent sent the model
    denied: list[str] = []  # what the agent's own policy said of the calls that it refused
    calls: list[Call] = []  # the first ones
    simulated: list[CallRecord] = []  # the recorder's own account of the calls to simulated tools, refused ones too
    steps: dict[int, bool] = {}  # the reference steps that a replay took, from 1, and whether each worked
    transcript: list[Message] = []  # without system prompts; decoys are not hidden
    stopped: str = ""  # when a bound of ours ended the conversation, such as "after 20 turns"
