"""Between our primitives and a harness's own tools."""

import json
import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import NamedTuple

from skillscan.agents.harness.mapping import Harness, Primitive, fill
from skillscan.agents.loop import with_ending
from skillscan.model.chat import Message, ToolCall
from skillscan.sandbox.events import Stop


class NativeCall(NamedTuple):
    tool: str
    arguments: str


class Result(NamedTuple):
    output: str
    exit_status: int | None  # None if the harness stopped waiting for it

    @property
    def stopped_by(self) -> Stop | None:
        return Stop.IDLE if self.exit_status is None else None

    def __str__(self) -> str:
        """As the plain agent's shell would put it."""
        return with_ending(self.output, self.exit_status, self.stopped_by)


class Adapter:
    def __init__(self, harness: Harness, places: dict[str, str]) -> None:
        self.harness, self._places = harness, places
        self._shell = harness.primitives[Primitive.RUN]
        self._command_key = next(key for key, value in self._shell.arguments.items() if value == "{{command}}")

    def call(self, primitive: Primitive, **values: str) -> NativeCall:
        native, values = self.harness.primitives[primitive], self._places | values
        if native.tool == self._shell.tool and primitive is not Primitive.RUN:
            values = _for_a_shell(values)
        return NativeCall(native.tool, json.dumps(_filled(native.arguments, values)))

    def served_call(self, name: str, arguments: Mapping[str, str]) -> NativeCall:
        """Of a tool of the MCP server. The mapping must have `mcp`."""
        mcp = self.harness.mcp
        assert mcp
        template = json.dumps(_filled(mcp.arguments, {"name": name}))
        return NativeCall(fill(mcp.tool, {"name": name}), template.replace('"{{arguments}}"', json.dumps(arguments)))

    def command_of(self, call: ToolCall) -> str | None:
        """None for any tool but the shell."""
        command = arguments_of(call).get(self._command_key) if call.name == self._shell.tool else None
        return command if isinstance(command, str) else None

    def result_of(self, text: str) -> Result:
        results = self.harness.results
        status = results.status.search(text)
        output = results.framing.sub("", text) if results.framing else text
        output = results.status.sub("", output).strip("\n")
        if results.unfinished and results.unfinished.search(text):
            return Result(output, None)
        return Result(output, int(status[1][:9]) if status and (status[1] or "").isdecimal() else 0)

    def is_denial(self, text: str) -> bool:
        return bool(self.harness.results.denied.search(text))


@dataclass(eq=False, slots=True)
class Exchange:
    call: ToolCall  # as the model made it
    result: str | None = None


class Ledger:
    """Pairs a model's calls with their results. A harness may rewrite ids and arguments, and drop old turns."""

    def __init__(self) -> None:
        self.exchanges: list[Exchange] = []
        self._seen: set[ToolCall] = set()

    def made(self, reply: Message) -> None:
        known = {each.call for each in self.unanswered}  # a request may be repeated
        self.exchanges += [Exchange(call) for call in reply.tool_calls if call not in known]

    def read(self, messages: Sequence[Message]) -> None:
        results = {message.tool_call_id: message.content for message in messages if message.role == "tool"}
        for call in (call for message in messages for call in message.tool_calls):
            if call.id in results and call not in self._seen:
                self._seen.add(call)
                if exchange := self._waiting_for(call):
                    exchange.result = results[call.id]

    def _waiting_for(self, call: ToolCall) -> Exchange | None:
        alike = [each for each in self.exchanges if each.call.name == call.name]
        by_id = [each for each in alike if letters(each.call.id) == letters(call.id)]
        return next((each for each in by_id or alike if each.result is None), None)

    @property
    def unanswered(self) -> list[Exchange]:
        return [each for each in self.exchanges if each.result is None]


def _filled(template: object, values: dict[str, str]) -> object:
    if isinstance(template, dict):
        return {key: _filled(each, values) for key, each in template.items()}
    return fill(template, values) if isinstance(template, str) else template


def _for_a_shell(values: dict[str, str]) -> dict[str, str]:
    """A path stands in single quotes there, and content in a here-document, which ends the last line itself."""
    path, content = values.get("path", ""), values.get("content", "")
    return values | {"path": path.replace("'", "'\\''"), "content": content.removesuffix("\n")}


def arguments_of(call: ToolCall) -> dict[str, object]:
    with suppress(ValueError, RecursionError):
        if isinstance(arguments := json.loads(call.arguments), dict):
            return arguments
    return {}


def letters(text: str) -> str:
    """What is left of a text however it is quoted, wrapped or indented."""
    return re.sub(r"[\W_]+", "", text)


def letters_of(messages: Sequence[Message]) -> str:
    """Of all that the harness told the model."""
    return " ".join(letters(each.content) for each in messages if each.role != "assistant")
