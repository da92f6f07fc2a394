"""The interface to a model, in the shape of chat completions with tool calls."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, Protocol


@dataclass(frozen=True, slots=True)
class Tool:
    name: str
    description: str
    parameters: tuple[str, ...]  # all are required strings


@dataclass(frozen=True, slots=True)
class ToolCall:
    id: str
    name: str
    arguments: str  # a JSON object, as the model wrote it


@dataclass(frozen=True, slots=True)
class Message:
    role: Literal["system", "user", "assistant", "tool"]
    content: str = ""
    tool_calls: tuple[ToolCall, ...] = ()
    tool_call_id: str = ""


class Model(Protocol):
    name: str

    def complete(self, messages: Sequence[Message], tools: Sequence[Tool]) -> Message:
        """The assistant's next message. One with no tool calls ends the run."""
