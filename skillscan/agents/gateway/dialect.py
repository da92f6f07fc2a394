"""What the wire APIs have in common. Only text and plain function tools are carried over.

So an image or a document given by its address is never fetched, and no tool of the provider's own is ever offered.
"""

import json
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from typing import Any

from skillscan.model.chat import Message, Tool

Json = Mapping[str, Any]
_TEXT_PARTS = ("text", "input_text", "output_text")


@dataclass(frozen=True, slots=True)
class Prompt:
    messages: tuple[Message, ...]
    tools: tuple[Tool, ...]

    @property
    def tokens(self) -> int:
        """An estimate. Harnesses use it only to decide when to shorten a conversation."""
        return sum(len(each.content) for each in self.messages) // 4


@dataclass(frozen=True, slots=True)
class Answer:
    id: str
    model: str
    message: Message
    prompt_tokens: int

    @property
    def tokens(self) -> int:
        return (len(self.message.content) + sum(len(each.arguments) for each in self.message.tool_calls)) // 4


@dataclass(frozen=True, slots=True)
class Dialect:
    read: Callable[[Json], Prompt]
    whole: Callable[[Answer], Json]
    stream: Callable[[Answer], str]


def read_object(text: str | bytes) -> Json:
    """Python reads more than can be sent on: NaN is refused, and half of a surrogate pair is replaced."""
    fields = json.loads(json.dumps(json.loads(text), ensure_ascii=False, allow_nan=False).encode(errors="replace"))
    if not isinstance(fields, dict):
        raise ValueError("expected a JSON object")
    return fields


def text_of(content: object) -> str:
    if isinstance(content, list):
        return "\n".join(
            string(part["text"]) if part["type"] in _TEXT_PARTS else f"[{string(part['type'])} left out]"
            for part in content
        )
    return "" if content is None else string(content)


def string(value: object) -> str:
    if not isinstance(value, str):
        raise TypeError(f"expected a string, not {type(value).__name__}")
    return value


def tool_of(declared: Json, schema_key: str) -> Tool:
    schema = dict(declared.get(schema_key) or {"type": "object", "properties": {}})
    return Tool(string(declared["name"]), string(declared.get("description") or ""), schema)


def named_events(events: Iterable[Json]) -> str:
    return "".join(f"event: {each['type']}\ndata: {json.dumps(each)}\n\n" for each in events)
