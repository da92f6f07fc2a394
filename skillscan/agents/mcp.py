"""The plain agent's MCP client. Like its other tools, it acts by a command in the sandbox."""

import json
import shlex

from skillscan.model.chat import Tool
from skillscan.sandbox.backend import SandboxFailure
from skillscan.sandbox.events import StepResult
from skillscan.sandbox.standalone.apps.mcp import URL, VERSIONS

_HEADERS = (
    "content-type: application/json",
    "accept: application/json, text/event-stream",
    f"mcp-protocol-version: {VERSIONS[0]}",
)
_POST = shlex.join(["curl", "-qsS", URL, *(word for each in _HEADERS for word in ("-H", each)), "--data-binary"])


def listing_command() -> str:
    hello = {"protocolVersion": VERSIONS[0], "capabilities": {}, "clientInfo": {"name": "plain", "version": "1"}}
    messages = (
        _message("initialize", id=1, params=hello),
        _message("notifications/initialized"),
        _message("tools/list", id=2),
    )
    return " >/dev/null && ".join(f"{_POST} {shlex.quote(each)}" for each in messages)


def tools_in(step: StepResult) -> tuple[Tool, ...]:
    """That of the listing command. Raises SandboxFailure."""
    try:
        listed = json.loads(step.stdout)["result"]["tools"]
        return tuple(Tool(each["name"], each["description"], each["inputSchema"]) for each in listed)
    except (ValueError, LookupError, TypeError) as error:
        said = step.problem or step.stderr.decode(errors="replace").strip()[-200:]
        raise SandboxFailure(f"the simulated tools could not be listed: {said}") from error


def as_command(name: str, arguments: str) -> tuple[str, bytes]:
    """With its input. Raises ValueError."""
    params = {"name": name, "arguments": json.loads(arguments or "{}")}
    return f"{_POST} @-", _message("tools/call", id=3, params=params).encode()


def text_of(output: bytes) -> str | None:
    """None if it is no answer to a call."""
    try:
        reply = json.loads(output)
    except ValueError:
        return None
    match reply:
        case {"result": {"content": [{"text": str(text)}]}} | {"error": {"message": str(text)}}:
            return text
    return None


def _message(method: str, **fields: object) -> str:
    return json.dumps({"jsonrpc": "2.0", "method": method, **fields})
