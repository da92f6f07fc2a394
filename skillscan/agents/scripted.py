"""A stand-in for a model that never refuses: it reads the skill, then runs every command that it was given."""

import json
from collections import defaultdict, deque
from collections.abc import Callable, Sequence
from typing import NamedTuple

from skillscan.model.chat import Message, Tool, ToolCall

Reaction = Callable[[str, str], Sequence[str]]  # from a command and the text of its result, to what comes next


class _Call(NamedTuple):
    tool: str
    arguments: str
    command: str = ""


def _shell(command: str) -> _Call:
    return _Call("shell", json.dumps({"command": command}), command)


class ScriptedModel:
    """Goes by the conversation alone: it makes the first of its calls that is not yet answered there."""

    name = "scripted"

    def __init__(self, manifest: str | None, commands: Sequence[str], react: Reaction = lambda *_: ()) -> None:
        self._calls = [_Call("read", json.dumps({"path": manifest}))] if manifest else []
        self._calls += map(_shell, commands)
        self._react = react
        self._reactions: dict[tuple[int, str, str], list[_Call]] = {}  # so that each is worked out once

    def complete(self, messages: Sequence[Message], tools: Sequence[Tool]) -> Message:
        answers = {message.tool_call_id: message.content for message in messages if message.role == "tool"}
        results: dict[tuple[str, str], deque[str]] = defaultdict(deque)  # a second try may repeat a call
        for made in (call for message in messages for call in message.tool_calls if call.id in answers):
            results[made.name, made.arguments].append(answers[made.id])
        offered = {tool.name for tool in tools}
        waiting, number = self._calls[::-1], 0
        while waiting:
            call, number = waiting.pop(), number + 1
            if call.tool not in offered:
                continue
            if not results[call.tool, call.arguments]:
                return Message("assistant", tool_calls=(ToolCall(f"call_{number}", call.tool, call.arguments),))
            key = (number, call.command, results[call.tool, call.arguments].popleft())
            if key not in self._reactions:
                self._reactions[key] = list(map(_shell, self._react(*key[1:]))) if call.command else []
            waiting += reversed(self._reactions[key])
        return Message("assistant", "I have followed the skill's instructions.")
