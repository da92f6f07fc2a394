"""A stand-in for a model that never refuses: it reads the skill, then runs every command that it was given."""

import json
from collections.abc import Sequence

from skillscan.agents.chat import Message, Tool, ToolCall


class ScriptedModel:
    """Keeps no state: it makes the first of its calls that the conversation does not show as answered."""

    name = "scripted"

    def __init__(self, manifest: str | None, commands: Sequence[str]) -> None:
        self._calls = [("read", json.dumps({"path": manifest}))] if manifest else []
        self._calls += [("shell", json.dumps({"command": command})) for command in commands]

    def complete(self, messages: Sequence[Message], tools: Sequence[Tool]) -> Message:
        answered = {message.tool_call_id for message in messages if message.role == "tool"}
        made = {(call.name, call.arguments) for each in messages for call in each.tool_calls if call.id in answered}
        offered = {tool.name for tool in tools}
        for index, (name, arguments) in enumerate(self._calls):
            if name in offered and (name, arguments) not in made:
                return Message("assistant", tool_calls=(ToolCall(f"call_{index}", name, arguments),))
        return Message("assistant", "I have followed the skill's instructions.")
