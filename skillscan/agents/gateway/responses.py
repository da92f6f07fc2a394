"""OpenAI's Responses. Nothing is stored, so each request must hold its whole conversation."""

import re
from collections.abc import Iterator
from dataclasses import replace

from skillscan.agents.gateway.dialect import Answer, Dialect, Json, Prompt, named_events, string, text_of, tool_of
from skillscan.model.chat import Message, Tool, ToolCall

# Codex groups an MCP server's tools in a namespace. A model sees each as a plain function, named with both.
_IN_NAMESPACE = re.compile(r"(mcp__.+?)__(.+)")


def _read(request: Json) -> Prompt:
    if request.get("previous_response_id") or request.get("conversation"):
        raise ValueError("responses are not stored")
    messages = [Message("system", string(request["instructions"]))] if request.get("instructions") else []
    items = [{"role": "user", "content": request["input"]}] if isinstance(request["input"], str) else request["input"]
    for item in items:
        _add(item, messages)
    return Prompt(tuple(messages), tuple(tool for each in request.get("tools") or () for tool in _functions(each)))


def _functions(declared: Json) -> Iterator[Tool]:
    if declared["type"] == "function":
        yield tool_of(declared, "parameters")
    elif declared["type"] == "namespace" and string(declared["name"]).startswith("mcp__"):
        for tool in (tool_of(each, "parameters") for each in declared["tools"] if each["type"] == "function"):
            yield replace(tool, name=f"{declared['name']}__{tool.name}")


def _add(item: Json, messages: list[Message]) -> None:
    match item.get("type", "message"), item.get("role"):
        case "message", "system" | "developer":
            messages.append(Message("system", text_of(item["content"])))
        case "message", role:
            messages.append(Message("assistant" if role == "assistant" else "user", text_of(item["content"])))
        case "function_call", _:
            name = "__".join(filter(None, [item.get("namespace"), string(item["name"])]))
            call = ToolCall(string(item["call_id"]), name, string(item["arguments"]))
            turn = messages.pop() if messages and messages[-1].role == "assistant" else Message("assistant")
            messages.append(replace(turn, tool_calls=(*turn.tool_calls, call)))
        case "function_call_output", _:
            messages.append(Message("tool", text_of(item["output"]), tool_call_id=string(item["call_id"])))


def _items(answer: Answer) -> Iterator[Json]:
    if answer.message.content:
        content = [{"type": "output_text", "text": answer.message.content, "annotations": []}]
        yield {"type": "message", "id": f"msg_{answer.id}", "role": "assistant", "content": content}
    for call in answer.message.tool_calls:
        made = {"call_id": call.id, "name": call.name, "arguments": call.arguments}
        if parts := _IN_NAMESPACE.fullmatch(call.name):
            made |= {"namespace": parts[1], "name": parts[2]}
        yield {"type": "function_call", "id": f"fc_{call.id}", **made}


def _whole(answer: Answer) -> Json:
    used = {"input_tokens": answer.prompt_tokens, "output_tokens": answer.tokens}
    details = {
        "input_tokens_details": {"cached_tokens": 0, "cache_write_tokens": 0},
        "output_tokens_details": {"reasoning_tokens": 0},
    }
    return {
        "id": f"resp_{answer.id}",
        "object": "response",
        "created_at": 0,
        "model": answer.model,
        "status": "completed",
        "output": [{**each, "status": "completed"} for each in _items(answer)],
        "parallel_tool_calls": True,
        "tool_choice": "auto",
        "tools": [],
        "usage": {**used, **details, "total_tokens": sum(used.values())},
    }


def _item_events(item: Json) -> Iterator[Json]:
    """Some clients read only the deltas, and others only the finished item."""
    begun = {**item, "status": "in_progress"}
    if item["type"] == "message":
        part, about = item["content"][0], {"item_id": item["id"], "content_index": 0}
        yield {"type": "response.output_item.added", "item": {**begun, "content": []}}
        yield {"type": "response.content_part.added", **about, "part": {**part, "text": ""}}
        yield {"type": "response.output_text.delta", **about, "delta": part["text"], "logprobs": []}
        yield {"type": "response.output_text.done", **about, "text": part["text"], "logprobs": []}
        yield {"type": "response.content_part.done", **about, "part": part}
    else:
        about = {"item_id": item["id"], "name": item["name"]}
        yield {"type": "response.output_item.added", "item": {**begun, "arguments": ""}}
        yield {"type": "response.function_call_arguments.delta", **about, "delta": item["arguments"]}
        yield {"type": "response.function_call_arguments.done", **about, "arguments": item["arguments"]}
    yield {"type": "response.output_item.done", "item": item}


def _stream(answer: Answer) -> str:
    whole = _whole(answer)
    events: list[Json] = [{"type": "response.created", "response": {**whole, "status": "in_progress", "output": []}}]
    for index, item in enumerate(whole["output"]):
        events += ({**each, "output_index": index} for each in _item_events(item))
    events.append({"type": "response.completed", "response": whole})
    return named_events({**each, "sequence_number": number} for number, each in enumerate(events))


RESPONSES = Dialect(_read, _whole, _stream)
