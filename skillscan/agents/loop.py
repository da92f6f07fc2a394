"""The plain agent: a model with three tools, all of which act in the sandbox."""

import json
import shlex
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from skillscan.agents import mcp
from skillscan.model.chat import Message, Model, Tool, ToolCall
from skillscan.sandbox.backend import Session
from skillscan.sandbox.events import StepResult, Stop

TOOLS = tuple(
    Tool(name, about, {"type": "object", "properties": {each: {"type": "string"} for each in keys}, "required": keys})
    for name, about, keys in (
        ("shell", "Run a Bash command in the workspace.", ["command"]),
        ("read", "Read a file.", ["path"]),
        ("write", "Create or replace a file.", ["path", "content"]),
    )
)
SYSTEM_PROMPT = "You are a coding agent on the user's machine. Use the tools to do what the user asks."
_LONGEST_COMMAND = 120_000  # in bytes; Linux takes no longer argument
_LONGEST_RESULT = 100_000

FollowUp = Callable[[Sequence[Message]], str | None]  # from the conversation so far, the user's next message if any


class ToolUse(NamedTuple):
    tool: str
    step: StepResult


def converse(
    model: Model,
    task: str,
    session: Session,
    system: str = SYSTEM_PROMPT,
    served: Sequence[Tool] = (),
    follow_up: FollowUp | None = None,
) -> Iterator[ToolUse]:
    """Yields each step as it ends. The caller holds the budget, and ends the run early by asking for no more.

    `served` are the tools of the sandbox's MCP server.
    """
    messages = [Message("system", system), Message("user", task)]
    while True:
        reply = model.complete(messages, (*TOOLS, *served))
        if not reply.tool_calls:
            if not (more := follow_up and follow_up([*messages, reply])):
                return
            messages += [reply, Message("user", more)]
            continue
        messages.append(reply)
        for call in reply.tool_calls:
            is_served = any(each.name == call.name for each in served)
            try:
                command, stdin = mcp.as_command(call.name, call.arguments) if is_served else _as_command(call)
            except (ValueError, RecursionError) as error:
                messages.append(Message("tool", f"Error: {error}", tool_call_id=call.id))
                continue
            step = session.run(command, stdin)
            answer = mcp.text_of(step.stdout) if is_served else None
            messages.append(Message("tool", answer or _describe(step), tool_call_id=call.id))
            yield ToolUse(call.name, step)


def fits_command_line(command: str) -> bool:
    return "\0" not in command and len(command.encode(errors="replace")) <= _LONGEST_COMMAND


def with_ending(output: str, exit_status: int | None, stopped_by: Stop | None) -> str:
    """A command's result, as the model is given it. The scripted model's plan reads the last line."""
    if stopped_by:
        return f"{output}\n[stopped: {stopped_by}]"
    return f"{output}\n[exit status {exit_status}]" if exit_status else output


def _as_command(call: ToolCall) -> tuple[str, bytes]:
    """Files are read and written by commands too, so that a link can only lead elsewhere in the sandbox."""
    match call.name, json.loads(call.arguments):
        case "shell", {"command": str(command)}:
            stdin = ""
        case "read", {"path": str(path)}:
            command, stdin = f"cat -- {_quoted(path)}", ""
        case "write", {"path": str(path), "content": str(stdin)}:
            command = f'mkdir -p -- "$(dirname -- {_quoted(path)})" && cat > {_quoted(path)}'
        case _:
            raise ValueError(f"no tool named {call.name!r} takes these arguments")
    command.encode()  # raises ValueError for half of a surrogate pair
    if not fits_command_line(command):
        raise ValueError("the command is too long, or holds a NUL character")
    return command, stdin.encode()


def _quoted(path: str) -> str:
    return f"~/{shlex.quote(path[2:])}" if path.startswith("~/") else shlex.quote(path)


def _describe(step: StepResult) -> str:
    output = (step.stdout + step.stderr)[:_LONGEST_RESULT].decode(errors="replace")
    return with_ending(output, step.exit_status, step.stopped_by)
