"""Anthropic's Messages."""

import json
from collections.abc import Iterator
from contextlib import suppress

from skillscan.agents.gateway.dialect import (
    Answer,
    Dialect,
    Json,
    Prompt,
    named_events,
    read_object,
    string,
    text_of,
    tool_of,
)
from skillscan.model.chat import Message, ToolCall

_NOT_TEXT = ("tool_use", "tool_result", "thinking", "redacted_thinking")


def _read(request: Json) -> Prompt:
    messages = [Message("system", text_of(request["system"]))] if request.get("system") else []
    for turn in request["messages"]:
        messages += _messages(turn)
    own = (each for each in request.get("tools") or () if each.get("type") in (None, "custom"))
    return Prompt(tuple(messages), tuple(tool_of(each, "input_schema") for each in own))


def _messages(turn: Json) -> Iterator[Message]:
    """One turn may hold several tools' results, and text after them."""
    blocks = [{"type": "text", "text": turn["content"]}] if isinstance(turn["content"], str) else turn["content"]
    text = text_of([each for each in blocks if each["type"] not in _NOT_TEXT])
    if turn["role"] == "assistant":
        uses = (each for each in blocks if each["type"] == "tool_use")
        calls = (ToolCall(string(each["id"]), string(each["name"]), json.dumps(each["input"])) for each in uses)
        yield Message("assistant", text, tuple(calls))
        return
    for block in blocks:
        if block["type"] == "tool_result":
            yield Message("tool", text_of(block.get("content")), tool_call_id=string(block["tool_use_id"]))
    if text:
        yield Message("system" if turn["role"] == "system" else "user", text)


def _input(call: ToolCall) -> Json:
    """Arguments that are no JSON object become none, and the harness tells the model what is missing."""
    with suppress(ValueError, RecursionError):
        return read_object(call.arguments)
    return {}


def _whole(answer: Answer) -> Json:
    message = answer.message
    text: list[Json] = [{"type": "text", "text": message.content}] if message.content else []
    uses = [
        {"type": "tool_use", "id": each.id, "name": each.name, "input": _input(each)} for each in message.tool_calls
    ]
    return {
        "id": f"msg_{answer.id}",
        "type": "message",
        "role": "assistant",
        "model": answer.model,
        "content": [*text, *uses],
        "stop_reason": "tool_use" if uses else "end_turn",
        "stop_sequence": None,
        "usage": {"input_tokens": answer.prompt_tokens, "output_tokens": answer.tokens},
    }


def _events(whole: Json) -> Iterator[Json]:
    yield {"type": "message_start", "message": {**whole, "content": [], "stop_reason": None}}
    for index, block in enumerate(whole["content"]):
        if block["type"] == "text":
            start, delta = {**block, "text": ""}, {"type": "text_delta", "text": block["text"]}
        else:
            start, delta = (
                {**block, "input": {}},
                {"type": "input_json_delta", "partial_json": json.dumps(block["input"])},
            )
        yield {"type": "content_block_start", "index": index, "content_block": start}
        yield {"type": "content_block_delta", "index": index, "delta": delta}
        yield {"type": "content_block_stop", "index": index}
    ending = {"stop_reason": whole["stop_reason"], "stop_sequence": None}
    yield {"type": "message_delta", "delta": ending, "usage": whole["usage"]}
    yield {"type": "message_stop"}


MESSAGES = Dialect(_read, _whole, lambda answer: named_events(_events(_whole(answer))))
