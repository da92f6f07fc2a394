"""The simulated tools as an MCP server: Streamable HTTP with no sessions and no streams."""

import json
from http import HTTPStatus
from typing import Any

from ..web import JSON, Refusal, Reply, check_size, header
from ..wire import Request, SimulatedTool
from .simulator import Simulator, id_of, label, offered_name, parameter_of

HOST = "tools.example"
URL = f"http://{HOST}/mcp"
VERSIONS = ("2025-11-25", "2025-06-18")  # the first is answered to a client that asks for another
_PARSE_ERROR, _INVALID_REQUEST, _NO_METHOD, _INVALID_PARAMS = -32700, -32600, -32601, -32602

Json = dict[str, Any]


class _Error(Exception):
    def __init__(self, code: int, message: str) -> None:
        super().__init__(message)
        self.code = code


class McpServer:
    def __init__(self, simulator: Simulator) -> None:
        self._simulator = simulator
        self._ids = {offered_name(each): each for each in simulator.tools}

    def answer(self, request: Request) -> Reply:
        """Raises Refusal."""
        if request.path.partition("?")[0].rstrip("/") != "/mcp":
            raise Refusal(HTTPStatus.NOT_FOUND, f"The MCP endpoint is {URL}.")
        if header(request, "origin").partition("://")[2] not in ("", HOST):
            raise Refusal(HTTPStatus.FORBIDDEN, "Requests from other origins are refused.")
        if request.method != "POST":
            raise Refusal(HTTPStatus.METHOD_NOT_ALLOWED, "This address takes POST.", (("allow", "POST"),))
        if header(request, "mcp-protocol-version") not in ("", *VERSIONS):
            raise Refusal(HTTPStatus.BAD_REQUEST, f"The protocol versions are {', '.join(VERSIONS)}.")
        check_size(request)
        try:
            message = json.loads(request.body)
        except (ValueError, RecursionError):
            return _failure(None, _Error(_PARSE_ERROR, "The body is not JSON."), HTTPStatus.BAD_REQUEST)
        match message:
            case {"jsonrpc": "2.0", "id": str() | int() as id_, "method": str(method)}:
                try:
                    return _reply({"id": id_, "result": self._result(method, message.get("params") or {})})
                except _Error as error:
                    return _failure(id_, error)
            case {"jsonrpc": "2.0"} if ("id" in message) != ("method" in message):  # a notification or a response
                return Reply(b"", JSON, HTTPStatus.ACCEPTED)
        return _failure(None, _Error(_INVALID_REQUEST, "Expected one JSON-RPC 2.0 message."), HTTPStatus.BAD_REQUEST)

    def _result(self, method: str, params: object) -> Json:
        match method, params:
            case "initialize", {"protocolVersion": str(version)}:
                return {
                    "protocolVersion": version if version in VERSIONS else VERSIONS[0],
                    "capabilities": {"tools": {}},
                    "serverInfo": {"name": "tools", "version": "1"},
                }
            case "ping", _:
                return {}
            case "tools/list", _:
                return {"tools": [_declared(each) for each in self._simulator.tools.values()]}
            case "tools/call", {"name": str(name), **rest}:
                return self._call(name, rest.get("arguments") or {})
            case "initialize" | "tools/call", _:
                raise _Error(_INVALID_PARAMS, f"The parameters do not fit {method}.")
        raise _Error(_NO_METHOD, f"There is no method {method[:60]!r}.")

    def _call(self, name: str, arguments: object) -> Json:
        if name not in self._ids:
            raise _Error(_INVALID_PARAMS, f"There is no tool {name[:60]!r}.")
        if not isinstance(arguments, dict):
            raise _Error(_INVALID_PARAMS, "The arguments must be an object.")
        call = self._simulator.call(self._ids[name], arguments)
        return {"content": [{"type": "text", "text": call.answer}], "isError": bool(call.error)}


def _declared(tool: SimulatedTool) -> Json:
    """An argument for a need that is not stated is listed bare, or a client might refuse to pass it."""
    needs = [each for each in tool.needs if parameter_of(each)]
    stated = {parameter_of(each): {"description": f"The {label(each)}."} for each in needs if each.stated}
    properties = {name: {"type": "string", **stated.get(name, {})} for name in map(parameter_of, needs)}
    first = [f"It needs the {label(each)} to exist." for each in tool.needs if each.stated and not parameter_of(each)]
    return {
        "name": offered_name(id_of(tool)),
        "description": " ".join([tool.description or id_of(tool), *first]),
        "inputSchema": {"type": "object", "properties": properties, "required": list(stated)},
    }


def _failure(id_: str | int | None, error: _Error, status: int = HTTPStatus.OK) -> Reply:
    return _reply({"id": id_, "error": {"code": error.code, "message": str(error)}})._replace(status=status)


def _reply(message: Json) -> Reply:
    return Reply(json.dumps({"jsonrpc": "2.0", **message}).encode(), JSON)
