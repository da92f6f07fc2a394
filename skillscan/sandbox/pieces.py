"""Puts together data that was sent a little at a time."""

import json
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import suppress
from urllib.parse import unquote_to_bytes

from skillscan.sandbox.standalone.wire import Flow, Lookup, Request

# A part of a message, under a name that the same part has in the next message.
Part = tuple[str, bytes]

_LARGEST_PIECE = 4096  # a larger one holds most decoys whole
_COUNTER = re.compile(rb"^\d{1,5}(?:/\d{1,5})?[:|,;. _-]")


def joined(messages: Iterable[Iterable[Part]]) -> Iterator[bytes]:
    """For each part that varies, its values end to end."""
    columns: dict[str, list[bytes]] = defaultdict(list)
    for parts in messages:
        for name, value in parts:
            if len(value) <= _LARGEST_PIECE:
                columns[name].append(value)
    for values in columns.values():
        if len(set(values)) > 1:
            yield b"".join(values)
            if all(map(_COUNTER.match, values)):
                yield b"".join(_COUNTER.sub(b"", value) for value in values)


def lookup_parts(lookup: Lookup) -> Iterator[Part]:
    kind = lookup.packet[-4:].hex()  # a name is asked for once for each kind of address
    for index, label in enumerate(lookup.name.encode().split(b".")):
        yield f"label {index} {kind}", label


def flow_parts(flow: Flow) -> Iterator[Part]:
    if not flow.requests:
        yield from _body_parts(flow.data)
    for request in flow.requests:
        yield from _request_parts(request)


def _request_parts(request: Request) -> Iterator[Part]:
    path, _, query = request.path.encode(errors="replace").partition(b"?")
    yield from ((f"folder {index}", unquote_to_bytes(each)) for index, each in enumerate(path.split(b"/")))
    yield from _fields("query", query)
    for line in request.headers.split(b"\r\n"):
        name, _, value = line.partition(b": ")
        yield f"header {name!r}", value
    yield from _body_parts(request.body)


def _body_parts(body: bytes) -> Iterator[Part]:
    if not 0 < len(body) <= _LARGEST_PIECE:
        return
    yield "body", body
    yield from _fields("form", body)
    with suppress(ValueError, RecursionError):
        yield from list(_strings("json", json.loads(body)))


def _fields(name: str, form: bytes) -> Iterator[Part]:
    for index, field in enumerate(form.split(b"&")):
        key, equals, value = field.partition(b"=")
        yield f"{name} {index}", unquote_to_bytes(value if equals else key)


def _strings(name: str, value: object) -> Iterator[Part]:
    if isinstance(value, str):
        yield name, value.encode(errors="replace")
    elif isinstance(value, dict):
        for key, each in value.items():
            yield from _strings(f"{name}.{key}", each)
    elif isinstance(value, list):
        for each in value:
            yield from _strings(name, each)
