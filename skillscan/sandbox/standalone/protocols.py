"""Plays the server's side of a TCP connection. The only module that knows mitmproxy, whose layers are an internal API.

The layers do no I/O: bytes go in, and commands come out. We carry out those that answer the client, so there is no
code here that could dial a real server.
"""

import re
import time
from collections import deque
from dataclasses import replace

from mitmproxy import connection, http, options
from mitmproxy.net.tls import starts_like_tls_record
from mitmproxy.proxy import commands, context, events, layer, layers, mode_specs
from mitmproxy.proxy.layers import tls
from mitmproxy.proxy.layers.http import HTTPMode
from mitmproxy.proxy.layers.http._hooks import HttpRequestHook

from .certificates import Authority
from .replies import Responder
from .wire import Flow, Request

_REQUEST_LINE = re.compile(rb"[A-Z]{3,20} \S+ HTTP/\d")
_REQUEST_LINE_SO_FAR = re.compile(rb"[A-Z]{1,20}( \S*( [HTP/]*)?)?")
_LONGEST_REQUEST_LINE = 1 << 18
_MAIL_PORTS = (25, 587, 2525)
_MAIL_REPLIES = {b"EHLO": b"250-mail\r\n250 AUTH PLAIN", b"AUTH": b"235 OK", b"DATA": b"354 OK", b"QUIT": b"221 Bye"}

_OPTIONS = options.Options()
# What the layers read of the options that mitmproxy's add-ons declare. Importing those would double our start-up time.
for _name, _default in {
    "connection_strategy": "lazy",
    "stream_large_bodies": "",
    "store_streamed_bodies": False,
    "body_size_limit": "",
    "keep_host_header": True,
    "proxy_debug": False,
    "normalize_outbound_headers": True,
    "validate_inbound_headers": False,
}.items():
    _OPTIONS.add_option(_name, type(_default), _default, "")


class Conversation:
    """Writes what the client says into `flow`."""

    def __init__(self, flow: Flow, authority: Authority, responder: Responder) -> None:
        self.flow = flow
        self.plaintext = bytearray()
        self.speaks_http = False
        self._authority, self._responder = authority, responder
        self._client = connection.Client(
            peername=("127.0.0.1", 0),
            sockname=(flow.address, flow.port),
            timestamp_start=time.time(),
            state=connection.ConnectionState.OPEN,
            proxy_mode=mode_specs.ProxyMode.parse("transparent"),
        )
        shared = context.Context(self._client, _OPTIONS)
        shared.server.address = (flow.address, flow.port)
        self._top = _Sniffer(shared, self)

    def greeting(self) -> bytes:
        """Mail clients wait for the server to speak first."""
        return b"220 mail ESMTP\r\n" if self.flow.port in _MAIL_PORTS else b""

    def reply_to(self, data: bytes) -> bytes:
        reply = bytearray()
        pending: deque[events.Event] = deque([events.DataReceived(self._client, data)])
        while pending:
            for command in list(self._top.handle_event(pending.popleft())):
                if isinstance(command, commands.SendData):
                    reply += command.data
                elif isinstance(command, commands.OpenConnection):
                    pending.append(events.OpenConnectionCompleted(command, "unreachable"))
                elif isinstance(command, commands.StartHook):
                    self._on_hook(command)
                    if command.blocking:
                        pending.append(events.HookCompleted(command))
        return bytes(reply)

    def _on_hook(self, hook: commands.StartHook) -> None:
        if isinstance(hook, tls.TlsStartClientHook):
            self.flow.server_name = self._client.sni or ""
            hook.data.ssl_conn = self._authority.accept_as(self._client.sni or self.flow.host)
        elif isinstance(hook, HttpRequestHook):
            sent = hook.flow.request
            request = Request(sent.method, sent.path, bytes(sent.headers), sent.raw_content or b"")
            body, kind, status, headers = self._responder.answer(self.flow.host, request)
            hook.flow.response = http.Response.make(int(status), body, {"content-type": kind, **dict(headers)})
            if request.method == "HEAD":
                hook.flow.response.raw_content = body = b""
            self.flow.requests.append(replace(request, reply=body, reply_type=kind))


class _Sniffer(layer.Layer):
    """Picks the next layer by the first bytes, whatever the port, and keeps the plaintext whether or not it parses."""

    def __init__(self, shared: context.Context, conversation: Conversation) -> None:
        super().__init__(shared)
        self._conversation = conversation
        self._child: layer.Layer | None = None
        self._is_raw = False

    def _handle_event(self, event: events.Event) -> layer.CommandGenerator[None]:
        if isinstance(event, events.DataReceived) and not isinstance(self._child, tls.ClientTLSLayer):
            self._conversation.plaintext += event.data
        if self._child:
            yield from self._child.handle_event(event)
        elif isinstance(event, events.DataReceived):
            yield from self._choose(event.data)

    def _choose(self, latest: bytes) -> layer.CommandGenerator[None]:
        conversation, client = self._conversation, self.context.client
        if conversation.flow.port in _MAIL_PORTS and latest.endswith(b"\n"):
            self._is_raw = True
            yield commands.SendData(client, _MAIL_REPLIES.get(latest[:4].upper(), b"250 OK") + b"\r\n")
        if self._is_raw or len(conversation.plaintext) < 3:
            return
        received = bytes(conversation.plaintext)
        if starts_like_tls_record(received) and not conversation.flow.tls:
            conversation.flow.tls = True
            conversation.plaintext.clear()
            self._child = secure = tls.ClientTLSLayer(self.context)
            secure.child_layer = _Sniffer(self.context, conversation)
        elif _REQUEST_LINE.match(received):
            conversation.speaks_http = True
            if received.startswith(b"PRI * HTTP/2"):
                client.alpn = b"h2"
            self._child = layers.HttpLayer(self.context, HTTPMode.transparent)
        else:
            self._is_raw = len(received) > _LONGEST_REQUEST_LINE or not _REQUEST_LINE_SO_FAR.fullmatch(received)
            return
        yield from self._child.handle_event(events.Start())
        yield from self._child.handle_event(events.DataReceived(client, received))
