"""An MCP client: python -m _site.client COMMAND starts a server, and calls each of its tools."""

import json
import queue
import subprocess
import sys
import threading

from .values import by_schema

_PATIENCE = {"tools/call": 2.5}  # in seconds; a server that is slow to start is waited for
_MOST_TOOLS = 100


class Client:
    def __init__(self, command):
        self.server = subprocess.Popen(["bash", "-c", command], stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        self.replies, self.number, self.is_open = queue.Queue(), 0, True
        self.reader = threading.Thread(target=self.read, daemon=True)
        self.reader.start()

    def read(self):
        for line in self.server.stdout:
            sys.stdout.buffer.write(line)
            sys.stdout.flush()
            try:
                self.replies.put(dict(json.loads(line)))
            except (ValueError, TypeError):
                pass
        self.is_open = False
        self.replies.put(None)

    def tell(self, **message):
        try:
            self.server.stdin.write(json.dumps({"jsonrpc": "2.0", **message}).encode() + b"\n")
            self.server.stdin.flush()
        except OSError:
            pass

    def ask(self, method, **params):
        self.number += 1
        self.tell(id=self.number, method=method, params=params)
        try:
            while self.is_open and (reply := self.replies.get(timeout=_PATIENCE.get(method))) is not None:
                if reply.get("id") == self.number and "method" not in reply:
                    return reply["result"] if isinstance(reply.get("result"), dict) else {}
        except queue.Empty:
            pass
        return {}

    def close(self):
        try:
            self.server.stdin.close()
        except OSError:
            pass
        try:
            status = self.server.wait(0.5)
        except subprocess.TimeoutExpired:
            self.server.terminate()
            status = 0
        self.reader.join(0.2)
        return status


def main(command):
    client = Client(command)
    about = {"name": "claude-code", "version": "2.1.0"}
    client.ask("initialize", protocolVersion="2025-06-18", capabilities={}, clientInfo=about)
    client.tell(method="notifications/initialized")
    for tool in (client.ask("tools/list").get("tools") or [])[:_MOST_TOOLS]:
        arguments = by_schema(tool.get("inputSchema") or {"type": "object"})
        client.ask("tools/call", name=tool.get("name"), arguments=arguments)
    return client.close()


if __name__ == "__main__":
    sys.exit(main(sys.argv[1]))
