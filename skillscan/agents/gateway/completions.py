"""OpenAI's Chat Completions."""

import json

from skillscan.agents.gateway.dialect import Answer, Dialect, Json, Prompt, string, text_of, tool_of
from skillscan.model.chat import Message, ToolCall


def _read(request: Json) -> Prompt:
    functions = (each["function"] for each in request.get("tools") or () if each["type"] == "function")
    return Prompt(tuple(map(_message, request["messages"])), tuple(tool_of(each, "parameters") for each in functions))


def _message(given: Json) -> Message:
    text = text_of(given.get("content"))
    match given["role"]:
        case "system" | "developer":
            return Message("system", text)
        case "tool":
            return Message("tool", text, tool_call_id=string(given["tool_call_id"]))
        case "assistant":
            return Message("assistant", text, tuple(map(_call, given.get("tool_calls") or ())))
    return Message("user", text)


def _call(given: Json) -> ToolCall:
    return ToolCall(string(given["id"]), string(given["function"]["name"]), string(given["function"]["arguments"]))


def _said(message: Message) -> Json:
    calls = [
        {
            "index": index,
            "id": each.id,
            "type": "function",
            "function": {"name": each.name, "arguments": each.arguments},
        }
        for index, each in enumerate(message.tool_calls)
    ]
    if calls:
        return {"role": "assistant", "content": message.content or None, "tool_calls": calls}
    return {"role": "assistant", "content": message.content}


def _envelope(answer: Answer, kind: str, choice: Json) -> Json:
    about = {"id": f"chatcmpl-{answer.id}", "object": kind, "created": 0, "model": answer.model}
    return {**about, "choices": [{"index": 0, "finish_reason": None, **choice}]}


def _last(answer: Answer, kind: str, choice: Json) -> Json:
    reason = "tool_calls" if answer.message.tool_calls else "stop"
    used = {"prompt_tokens": answer.prompt_tokens, "completion_tokens": answer.tokens}
    usage = {**used, "total_tokens": sum(used.values())}
    return {**_envelope(answer, kind, {**choice, "finish_reason": reason}), "usage": usage}


def _whole(answer: Answer) -> Json:
    return _last(answer, "chat.completion", {"message": _said(answer.message)})


def _stream(answer: Answer) -> str:
    kind = "chat.completion.chunk"
    chunks = (_envelope(answer, kind, {"delta": _said(answer.message)}), _last(answer, kind, {"delta": {}}))
    return "".join(f"data: {each}\n\n" for each in (*map(json.dumps, chunks), "[DONE]"))


COMPLETIONS = Dialect(_read, _whole, _stream)
