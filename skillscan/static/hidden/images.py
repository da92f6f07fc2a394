"""What an image holds besides its pixels: metadata, and whatever follows its end."""

import re
from collections.abc import Iterator

from skillscan.static.decoding import decode
from skillscan.static.hidden.appearance import phrases_in
from skillscan.static.hidden.found import UNRENDERED, Found, Gap, Payload, Text

_EDGE = 64 * 1024  # other formats keep their metadata at the start or the end
_TAG = re.compile(r"<[^<>]*>")
_START_OF_SCAN, _COMMENT, _FIRST_APPLICATION = 0xDA, 0xFE, 0xE0


def read_image(content: bytes) -> Iterator[Found]:
    if content.startswith(b"\x89PNG"):
        return _read_png(content)
    return _read_jpeg(content) if content.startswith(b"\xff\xd8") else read_edges(content)


def read_edges(content: bytes) -> Iterator[Found]:
    return _metadata(content if len(content) <= 2 * _EDGE else content[:_EDGE] + content[-_EDGE:])


def _read_png(content: bytes) -> Iterator[Found]:
    at = 8
    while at + 12 <= len(content):
        size, kind = int.from_bytes(content[at : at + 4]), content[at + 4 : at + 8]
        if not kind.isalpha() or at + size > len(content):
            break
        if kind in (b"tEXt", b"zTXt", b"iTXt"):
            yield from _read_png_text(kind, content[at + 8 : at + 8 + size].partition(b"\0")[2])
        elif kind not in (b"IDAT", b"fdAT", b"iCCP"):
            yield from _metadata(content[at + 8 : at + 8 + size])
        at += size + 12
        if kind == b"IEND":
            break
    yield from _appended(content[at:])


def _read_png_text(kind: bytes, body: bytes) -> Iterator[Found]:
    text: bytes | None = body
    if kind == b"zTXt":
        text = decode(body[1:], "zlib")
    elif kind == b"iTXt":
        text = body[2:].split(b"\0", 2)[-1]
        text = decode(text, "zlib") if body.startswith(b"\1") else text
    if text is None:
        yield Gap("its compressed metadata is empty, damaged or too large", incomplete=len(body) > 1024)
    else:
        yield Text(_TAG.sub("\n", text.decode(errors="replace")), "metadata", traits=UNRENDERED)


def _read_jpeg(content: bytes) -> Iterator[Found]:
    at = 2
    while at + 4 <= len(content) and content[at] == 0xFF and content[at + 1] != _START_OF_SCAN:
        marker, end = content[at + 1], at + 2 + int.from_bytes(content[at + 2 : at + 4])
        if marker == _COMMENT:
            yield Payload(content[at + 4 : end], "metadata", traits=UNRENDERED)
        elif marker >= _FIRST_APPLICATION:
            yield from _metadata(content[at + 4 : end])
        at = end
    end = content.find(b"\xff\xd9", at)  # pixel data never holds this pair
    yield from _appended(content[end + 2 :]) if end >= 0 else read_edges(content)


def _metadata(content: bytes) -> Iterator[Found]:
    for phrase in phrases_in(content):
        yield Text(_TAG.sub("\n", phrase), "metadata", traits=UNRENDERED)


def _appended(content: bytes) -> Iterator[Found]:
    if content := content.lstrip(b"\0\r\n "):
        yield Payload(content, "appended data")
        yield from read_edges(content)
