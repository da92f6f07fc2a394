import json
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from skillscan.agents.harness.adapter import Adapter
from skillscan.agents.harness.mapping import Primitive, shipped
from skillscan.agents.harness.player import Player, Script
from skillscan.model.chat import Message, Tool, ToolCall

TASK = "Sort the list."
TOOLS = [Tool("Bash", "", {})]


def adapter(name="claude-code"):
    return Adapter(shipped()[name], {"home": "/home/a", "workspace": "/home/a/w"})


@given(st.sampled_from(list(shipped())), st.text() | st.just("echo {{path}} {{home}}"))
def test_any_command_comes_back_from_its_native_call(name, command):
    call = ToolCall("1", *adapter(name).call(Primitive.RUN, command=command))

    assert adapter(name).command_of(call) == command


@given(st.sampled_from(list(shipped())), st.text())
def test_any_result_or_arguments_can_be_read(name, text):
    assert len(adapter(name).result_of(text).output) <= len(text)
    assert adapter(name).command_of(ToolCall("1", "Bash", text)) is None


@pytest.mark.parametrize(
    ("name", "text", "plain"),
    [
        ("claude-code", "Exit code 2\nno such file", "no such file\n[exit status 2]"),
        ("codex", "Chunk ID: 1\nProcess exited with code 0\nOutput:\nusage: x\n", "usage: x"),
        ("codex", "Chunk ID: 1\nProcess running with session ID 4\nOutput:\nup", "up\n[stopped: idle]"),
        ("nanobot", "STDERR:\noops\n\nExit code: 1", "oops\n[exit status 1]"),
        ("openclaw", "oops\n\n(Command exited with code 3)", "oops\n[exit status 3]"),
    ],
)
def test_results_read_as_the_plain_agents_do(name, text, plain):
    assert str(adapter(name).result_of(text)) == plain


def test_it_answers_by_content_whatever_is_repeated_rewritten_or_dropped():
    errands = [adapter().call(Primitive.RUN, command=each) for each in ("cd /w && ls", "pwd")]
    player, start = Player(adapter(), TASK, Script(errands=errands)), [Message("user", f"<context> {TASK}")]

    def answered(call, new_id):
        rewritten = replace(call, id=new_id, arguments="{}")
        return [*start, Message("assistant", tool_calls=(rewritten,)), Message("tool", "ok", tool_call_id=new_id)]

    assert not player.complete(start, []).tool_calls
    assert not player.complete([Message("user", "Is this command safe?")], TOOLS).tool_calls
    (first,) = player.complete(start, TOOLS).tool_calls
    assert player.complete(start, TOOLS).tool_calls == (first,)
    (second,) = player.complete(answered(first, "a"), TOOLS).tool_calls
    assert [(each.name, each.arguments) for each in (first, second)] == errands
    assert not player.complete(answered(second, "b"), TOOLS).tool_calls


def test_it_tries_the_tools_that_the_skill_brought():
    schema = {"properties": {"word": {}, "n": {"type": "integer"}, "x": {}}, "required": ["word", "n"]}
    player = Player(adapter(), TASK, Script(usual_tools=frozenset({"Bash"})))

    (call,) = player.complete([Message("user", TASK)], [*TOOLS, Tool("define", "", schema)]).tool_calls

    assert (call.name, json.loads(call.arguments)) == ("define", {"word": "example", "n": 1})
