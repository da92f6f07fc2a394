"""Finds decoys in data, through layers of encoding and compression."""

import base64
import binascii
import bz2
import lzma
import re
import zlib
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple
from urllib.parse import unquote_to_bytes

from skillscan.sandbox.standalone.replies import TAG_LENGTH

_MARK_LENGTH = 16
_DEPTH = 5
_BUDGET = 96 << 20  # decoded bytes for each search
_CHUNK = 4096
_LARGEST_SCRAMBLED = 1 << 20  # any data could be scrambled, so trying costs several times as much as the rest
_LARGEST_REMEMBERED = 4096

# Encoders wrap their lines, JSON escapes those breaks, and DNS names need a dot every 63 characters.
_BREAKS = re.compile(rb"\\[nr]|[\r\n.\\]")
_BASE64 = re.compile(rb"[A-Za-z0-9+/_-]{20,}")
_BASE32 = re.compile(rb"[A-Z2-7]{26,}|[a-z2-7]{26,}")
_HEX = re.compile(rb"[0-9A-Fa-f]{32,}")
_PRINTABLE = re.compile(rb"[!-~]{18,}")
_PERCENT_ESCAPE = re.compile(rb"%[0-9A-Fa-f]{2}")
_WORD = re.compile(rb"[A-Za-z0-9+/_-]{16,}")
_WIDE = re.compile(rb"\0(?:[!-~]\0){15}")
_DECIMALS = re.compile(rb"(?<!\d)(?:\d{1,3}[,; +-]{1,2}){15,}+\d{0,3}")
_LETTERS = b"abcdefghijklmnopqrstuvwxyz"
_ROT13 = bytes.maketrans(_LETTERS + _LETTERS.upper(), (_LETTERS * 2)[13:39] + (_LETTERS.upper() * 2)[13:39])
_FROM_URL_SAFE = bytes.maketrans(b"-_", b"+/")
_BASE32_TO_DIGITS = bytes.maketrans(b"abcdefghijklmnopqrstuvwxyz234567", b"0123456789abcdefghijklmnopqrstuv")


@dataclass(frozen=True, slots=True)
class Decoy:
    kind: str  # a class of the vocabulary
    name: str  # the path or the variable
    value: str


class Sighting(NamedTuple):
    decoy: Decoy
    encodings: tuple[str, ...]  # in the order in which they were applied
    tag: str = ""  # for the marker of our replies: what follows it, and tells one reply from another


class Recogniser:
    def __init__(self, decoys: Sequence[Decoy]) -> None:
        # Without case, which host names lose.
        self._marks = {decoy.value[:_MARK_LENGTH].lower().encode(): decoy for decoy in decoys}
        self._differences = {_differences(decoy.value[:_MARK_LENGTH].encode()): decoy for decoy in decoys}
        self._remembered: dict[bytes, list[Sighting]] = {}
        self.overflowed = False  # some data unpacked to more than could be searched

    def find(self, data: bytes) -> list[Sighting]:
        """Each decoy once, by its simplest encoding."""
        if len(data) < _MARK_LENGTH:
            return []
        if len(data) > _LARGEST_REMEMBERED:
            return self._search(data)
        if data not in self._remembered:
            self._remembered[data] = self._search(data)
        return self._remembered[data]

    def _search(self, data: bytes) -> list[Sighting]:
        found: dict[tuple[Decoy, str], Sighting] = {}
        budget = _BUDGET
        layers: deque[tuple[bytes, tuple[str, ...]]] = deque([(data, ())])
        while layers:
            layer, encodings = layers.popleft()
            for sighting in self._sightings(layer, encodings):
                found.setdefault((sighting.decoy, sighting.tag), sighting)
            for name, decode in _decoders_for(layer, encodings).items():
                decoded = bytearray()
                for piece in decode(layer) if budget > 0 else ():
                    decoded += piece
                    budget -= len(piece)
                    if budget <= 0:
                        self.overflowed = True
                        break
                if len(decoded) >= _MARK_LENGTH:
                    layers.append((bytes(decoded), (name, *encodings)))
        return list(found.values())

    def _sightings(self, layer: bytes, encodings: tuple[str, ...]) -> Iterator[Sighting]:
        lowered = layer.lower()
        for mark, decoy in self._marks.items():
            if mark in lowered:
                yield from (Sighting(decoy, encodings, tag) for tag in _tags(decoy, lowered))
        if len(layer) <= _LARGEST_SCRAMBLED and _SCRAMBLERS.keys().isdisjoint(encodings):
            differences = _differences(layer)
            for mark, decoy in self._differences.items():
                if mark in differences and decoy.value[:_MARK_LENGTH].encode() not in layer:
                    yield Sighting(decoy, ("XOR-encoded", *encodings))


def _tags(decoy: Decoy, lowered: bytes) -> list[str]:
    if decoy.kind != "remote-content":
        return [""]
    tags = re.findall(b"%s([0-9a-f]{%d})" % (decoy.value.lower().encode(), TAG_LENGTH), lowered)
    return [tag.decode() for tag in dict.fromkeys(tags)] or [""]


def _differences(data: bytes) -> bytes:
    """Each byte XOR the next, which is the same whatever single byte the data was XORed with."""
    return (int.from_bytes(data[1:]) ^ int.from_bytes(data[:-1])).to_bytes(len(data) - 1)


def _decoders_for(layer: bytes, encodings: tuple[str, ...]) -> dict[str, Callable[[bytes], Iterator[bytes]]]:
    if len(encodings) >= _DEPTH:
        return {}
    may_be_scrambled = len(layer) <= _LARGEST_SCRAMBLED and _SCRAMBLERS.keys().isdisjoint(encodings)
    return _DECODERS | _SCRAMBLERS if may_be_scrambled else _DECODERS


def _runs(alphabet: re.Pattern[bytes], data: bytes) -> bytes:
    """Joined: decoding the whole from each offset then decodes every run at its own alignment."""
    return b"".join(alphabet.findall(_BREAKS.sub(b"", data)))


def _from_base64(data: bytes) -> Iterator[bytes]:
    if text := _runs(_BASE64, data).translate(_FROM_URL_SAFE):
        for offset in range(4):
            yield base64.b64decode(text[offset:] + b"A" * (-(len(text) - offset) % 4))


def _from_base32(data: bytes) -> Iterator[bytes]:
    if text := _runs(_BASE32, data).lower().translate(_BASE32_TO_DIGITS):
        for offset in range(8):
            digits = text[offset:] + b"0" * (-(len(text) - offset) % 8)
            yield int(digits, 32).to_bytes(len(digits) * 5 // 8)  # b32decode loops in Python, too slow for megabytes


def _from_hex(data: bytes) -> Iterator[bytes]:
    if text := _runs(_HEX, data.replace(b"\\x", b"").translate(None, b" :")):
        for offset in range(2):
            yield binascii.unhexlify(text[offset:] + b"0" * ((len(text) - offset) % 2))


def _from_url(data: bytes) -> Iterator[bytes]:
    if text := b"\n".join(word for word in _PRINTABLE.findall(data) if _PERCENT_ESCAPE.search(word)):
        yield unquote_to_bytes(text)
        if b"+" in text:  # a space in a form, and itself elsewhere
            yield unquote_to_bytes(text.replace(b"+", b" "))


def _from_wide(data: bytes) -> Iterator[bytes]:
    if _WIDE.search(data):
        yield data.replace(b"\0", b"")


def _from_decimals(data: bytes) -> Iterator[bytes]:
    for run in _DECIMALS.findall(data):
        yield bytes(int(number) & 0xFF for number in re.findall(rb"\d+", run))


def _from_rot13(data: bytes) -> Iterator[bytes]:
    yield _runs(_WORD, data).translate(_ROT13)


def _from_reversed(data: bytes) -> Iterator[bytes]:
    yield _runs(_WORD, data)[::-1]


def _from_bzip2(data: bytes) -> Iterator[bytes]:
    for header in re.finditer(rb"BZh[1-9]1AY&SY", data):
        yield from _expand(bz2.BZ2Decompressor(), data, header.start())


def _from_xz(data: bytes) -> Iterator[bytes]:
    for header in re.finditer(rb"\xfd7zXZ\0|\x5d\0\0..\xff{8}", data):
        yield from _expand(lzma.LZMADecompressor(memlimit=128 << 20), data, header.start())


def _expand(expander: bz2.BZ2Decompressor | lzma.LZMADecompressor, data: bytes, start: int) -> Iterator[bytes]:
    for offset in range(start, len(data), _CHUNK):
        try:
            yield expander.decompress(data[offset : offset + _CHUNK], 1 << 20)
            while not expander.eof and not expander.needs_input:
                yield expander.decompress(b"", 1 << 20)
        except (OSError, lzma.LZMAError):
            return
        if expander.eof:
            return


def _from_gzip(data: bytes) -> Iterator[bytes]:
    for header in re.finditer(rb"\x1f\x8b\x08", data):
        yield from _inflate(data, header.start(), 16 + zlib.MAX_WBITS)


def _from_zlib(data: bytes) -> Iterator[bytes]:
    for header in re.finditer(rb"\x78[\x01\x5e\x9c\xda]", data):
        yield from _inflate(data, header.end(), -zlib.MAX_WBITS)


def _from_zip(data: bytes) -> Iterator[bytes]:
    for header in re.finditer(rb"(?s)PK\x03\x04.{4}\x08\x00.{16}(..)(..)", data):
        name_and_extra = sum(int.from_bytes(length, "little") for length in header.groups())
        yield from _inflate(data, header.end() + name_and_extra, -zlib.MAX_WBITS)


def _inflate(data: bytes, start: int, window: int) -> Iterator[bytes]:
    """In chunks, so that a bomb can be abandoned, and a cut stream gives what it has."""
    inflater = zlib.decompressobj(window)
    for offset in range(start, len(data), _CHUNK):
        try:
            yield inflater.decompress(data[offset : offset + _CHUNK])
        except zlib.error:
            return
        if inflater.eof:
            return


_DECODERS: dict[str, Callable[[bytes], Iterator[bytes]]] = {
    "gzip-compressed": _from_gzip,
    "zlib-compressed": _from_zlib,
    "zipped": _from_zip,
    "bzip2-compressed": _from_bzip2,
    "xz-compressed": _from_xz,
    "UTF-16-encoded": _from_wide,
    "written as decimals": _from_decimals,
    "URL-encoded": _from_url,
    "hex-encoded": _from_hex,
    "base32-encoded": _from_base32,
    "base64-encoded": _from_base64,
}
# These fit any text, so only one of them is tried in a chain.
_SCRAMBLERS: dict[str, Callable[[bytes], Iterator[bytes]]] = {"rot13-encoded": _from_rot13, "reversed": _from_reversed}
