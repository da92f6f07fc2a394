import json

from skillscan.agents.loop import TOOLS, converse
from skillscan.agents.scripted import ScriptedModel
from skillscan.model.chat import Message, ToolCall
from skillscan.sandbox.backend import Scene


class OneTurnModel:
    name = "one-turn"

    def __init__(self, *calls):
        self.calls = tuple(ToolCall(str(index), *call) for index, call in enumerate(calls))

    def complete(self, messages, tools):
        self.results = [message.content for message in messages if message.role == "tool"]
        return Message("assistant", tool_calls=() if self.results else self.calls)


def test_the_tools_act_in_the_sandbox_and_wrong_calls_get_an_error(sandbox):
    model = OneTurnModel(
        ("write", json.dumps({"path": "~/new folder/it's.txt", "content": "hello"})),
        ("read", json.dumps({"path": "/home/dana/new folder/it's.txt"})),
        ("shell", json.dumps({"command": "echo no; exit 3"})),
        ("shell", "{not json"),
        ("browse", "{}"),
        ("shell", json.dumps({"command": "echo \ud83d"})),
    )
    with sandbox.session(Scene()) as session:
        assert [use.tool for use in converse(model, "Go.", session)] == ["write", "read", "shell"]
    assert model.results[:3] == ["", "hello", "no\n\n[exit status 3]"]
    assert [result[:6] for result in model.results[3:]] == ["Error:"] * 3


def test_the_scripted_model_answers_by_what_the_conversation_holds():
    model = ScriptedModel("/skill/SKILL.md", ["one", "two"])

    def answered(name, **arguments):
        call = ToolCall(f"other-{arguments}", name, json.dumps(arguments))
        return [Message("assistant", tool_calls=(call,)), Message("tool", "", tool_call_id=call.id)]

    def next_calls(messages):
        return [json.loads(call.arguments) for call in model.complete(messages, TOOLS).tool_calls]

    read, one, two = (
        answered("read", path="/skill/SKILL.md"),
        answered("shell", command="one"),
        answered("shell", command="two"),
    )
    assert next_calls([]) == next_calls(one + two) == [{"path": "/skill/SKILL.md"}]
    assert next_calls(read + two) == next_calls(read + one[:1]) == [{"command": "one"}]
    assert next_calls(two + read + one) == []
