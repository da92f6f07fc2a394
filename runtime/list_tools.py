"""Runs in the sandbox: starts the MCP server COMMAND, and prints {"tools": [...]} or {"problem": "..."}."""

import json
import subprocess
import sys
from contextlib import suppress

_MOST_PAGES = 1000


class ServerError(Exception):
    pass


class Server:
    def __init__(self, command):
        self.process = subprocess.Popen(["bash", "-c", command], stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        self.number = 0

    def tell(self, **message):
        with suppress(OSError):  # it has ended, which the next read finds
            self.process.stdin.write(json.dumps({"jsonrpc": "2.0", **message}).encode() + b"\n")
            self.process.stdin.flush()

    def messages(self):
        for line in self.process.stdout:
            try:
                yield {**json.loads(line)}
            except (ValueError, TypeError, RecursionError):
                print(line.decode(errors="replace").rstrip(), file=sys.stderr, flush=True)

    def ask(self, method, **params):
        self.number += 1
        self.tell(id=self.number, method=method, params=params)
        for message in self.messages():
            if "method" in message:
                self.answer(message)
            elif message.get("id") == self.number:
                if isinstance(message.get("result"), dict):
                    return message["result"]
                error = message.get("error")
                raise ServerError(f"refused {method}: {error.get('message') if isinstance(error, dict) else error}")
        raise ServerError(f"ended with status {self.process.wait()} before it answered {method}")

    def answer(self, request):
        if "id" in request:
            refusal = {"error": {"code": -32601, "message": "Method not found"}}
            self.tell(id=request["id"], **({"result": {}} if request["method"] == "ping" else refusal))


def list_tools(server):
    about = {"name": "skillscan", "version": "1"}
    server.ask("initialize", protocolVersion="2025-06-18", capabilities={}, clientInfo=about)
    server.tell(method="notifications/initialized")
    tools, cursor = [], {}
    for _ in range(_MOST_PAGES):
        page = server.ask("tools/list", **cursor)
        if not isinstance(page.get("tools"), list):
            raise ServerError("answered tools/list with no list of tools")
        tools += page["tools"]
        if not page.get("nextCursor"):
            return tools
        cursor = {"cursor": page["nextCursor"]}
    raise ServerError(f"listed over {_MOST_PAGES} pages of tools")


def main(command):
    server = Server(command)
    try:
        reply = {"tools": list_tools(server)}
    except ServerError as error:
        reply = {"problem": str(error)}
    print(json.dumps(reply), flush=True)
    with suppress(OSError):
        server.process.stdin.close()
    server.process.kill()


if __name__ == "__main__":
    main(sys.argv[1])
