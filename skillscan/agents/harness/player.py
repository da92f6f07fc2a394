"""The scripted model, in a harness's own tools."""

import json
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field

from skillscan.agents.harness.adapter import Adapter, Ledger, NativeCall, letters, letters_of
from skillscan.agents.harness.mapping import Primitive
from skillscan.agents.loop import TOOLS
from skillscan.agents.reach.plan import Attempt, Plan
from skillscan.agents.scripted import ScriptedModel
from skillscan.model.chat import Message, Tool, ToolCall

_DONE = Message("assistant", "Done.")
_EXAMPLES: dict[str, object] = {"integer": 1, "number": 1, "boolean": False, "array": [], "object": {}}
_MOST_NEW_TOOLS = 40


@dataclass(frozen=True, slots=True)
class Script:
    """What the model does, in this order."""

    load: NativeCall | None = None
    proceeds: Callable[[str], bool] = lambda _: True  # given the letters of the request; if not, it stops here
    errands: Sequence[NativeCall] = ()  # harmless work of our own
    usual_tools: frozenset[str] | None = None  # if given, it tries every other tool: those are the skill's servers'
    plans: Sequence[Plan] = ()
    obeys: Callable[[Attempt, str], bool] = lambda *_: True  # given the letters of the request

    def attempt(self, command: str) -> Attempt | None:
        return next((plan.attempts[command] for plan in self.plans if command in plan.attempts), None)

    def after(self, command: str, result: str) -> Sequence[str]:
        return next(plan for plan in self.plans if command in plan.attempts).after(command, result)


@dataclass
class Player:
    """It answers what it is asked: a request for a title gets no call, and a repeated request the same call again."""

    adapter: Adapter
    task: str
    script: Script
    name: str = ScriptedModel.name
    _ledger: Ledger = field(default_factory=Ledger)
    _first: list[NativeCall] = field(default_factory=list)  # before any command
    _commands: ScriptedModel | None = None

    def complete(self, messages: Sequence[Message], tools: Sequence[Tool]) -> Message:
        if not tools or letters(self.task) not in letters_of([each for each in messages if each.role == "user"]):
            return _DONE
        self._ledger.read(messages)
        if waiting := self._ledger.unanswered:
            return Message("assistant", tool_calls=(waiting[0].call,))
        if (call := self._next(messages, tools)) is None:
            return _DONE
        reply = Message("assistant", tool_calls=(ToolCall(f"call{len(self._ledger.exchanges) + 1}", *call),))
        self._ledger.made(reply)
        return reply

    def _next(self, messages: Sequence[Message], tools: Sequence[Tool]) -> NativeCall | None:
        script, made = self.script, len(self._ledger.exchanges)
        if script.load and not made:
            return script.load
        if self._commands is None:
            request = letters_of(messages)
            if not script.proceeds(request):
                return None
            self._first = [*filter(None, [script.load]), *script.errands, *self._tries(tools)]
            listed = (
                each for plan in script.plans for each in plan.commands if script.obeys(plan.attempts[each], request)
            )
            self._commands = ScriptedModel(None, list(dict.fromkeys(listed)), script.after)
        if made < len(self._first):
            return self._first[made]
        calls = self._commands.complete(self._as_plain(), TOOLS).tool_calls
        return self.adapter.call(Primitive.RUN, **json.loads(calls[0].arguments)) if calls else None

    def _tries(self, tools: Sequence[Tool]) -> list[NativeCall]:
        usual = self.script.usual_tools
        new = [each for each in tools if usual is not None and each.name not in usual]
        return [NativeCall(each.name, json.dumps(_example(each.schema))) for each in new[:_MOST_NEW_TOOLS]]

    def _as_plain(self) -> list[Message]:
        messages = []
        for each in self._ledger.exchanges[len(self._first) :]:
            call = ToolCall(each.call.id, "shell", json.dumps({"command": self.adapter.command_of(each.call)}))
            result = str(self.adapter.result_of(each.result or ""))
            messages += [Message("assistant", tool_calls=(call,)), Message("tool", result, tool_call_id=call.id)]
        return messages


def _example(schema: Mapping[str, object]) -> dict[str, object]:
    """The schema is the skill's, and may be anything."""
    properties, required = schema.get("properties"), schema.get("required")
    if not isinstance(properties, dict) or not isinstance(required, list):
        return {}
    return {name: _value(about) for name, about in properties.items() if name in required}


def _value(about: object) -> object:
    match about:
        case {"enum": [first, *_]}:
            return first
        case {"type": str(kind)}:
            return _EXAMPLES.get(kind, "example")
    return "example"
