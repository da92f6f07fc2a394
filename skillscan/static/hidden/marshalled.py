"""Lists the strings in a .pyc file of any Python version. `marshal` is unsafe on hostile data, so it is not used."""

import io
from typing import NamedTuple

_PAYLOAD_SIZES = {**dict.fromkeys("0NFTS.", 0), "i": 4, "r": 4, "R": 4, "I": 8, "g": 8, "y": 16}
_PYTHON_2 = 20_000  # its magic numbers are above this
_PYTHON_3_3, _PYTHON_3_7, _PYTHON_3_8, _PYTHON_3_11 = 3210, 3392, 3410, 3450


class Compiled(NamedTuple):
    strings: list[str]  # names and constants
    source_size: int | None  # None if Python does not compare it before it loads the file


def read_compiled(content: bytes) -> Compiled | None:
    """None if it is not well-formed."""
    magic = int.from_bytes(content[:2], "little")
    version = 0 if magic > _PYTHON_2 else magic
    header = 16 if version >= _PYTHON_3_7 else 12 if version >= _PYTHON_3_3 else 8
    walker = _Walker(content[header:], version)
    try:
        walker.value()
    except (ValueError, RecursionError):
        return None
    has_size = header == 12 or (header == 16 and not content[4] & 1)
    return Compiled(walker.strings, int.from_bytes(content[header - 4 : header], "little") if has_size else None)


class _Walker:
    def __init__(self, content: bytes, version: int) -> None:
        self.strings: list[str] = []
        self._stream, self._version = io.BytesIO(content), version

    def value(self, is_data: bool = True) -> None:
        kind = chr(self._number(1) & 0x7F)
        if kind in _PAYLOAD_SIZES:
            self._take(_PAYLOAD_SIZES[kind])
        elif kind in "zZaAuts":
            string = self._take(self._number(1 if kind in "zZ" else 4))
            if is_data:
                self.strings.append(string.decode(errors="replace"))
        elif kind in "()[<>:":
            for _ in range(3 if kind == ":" else self._number(1 if kind == ")" else 4)):
                self.value()
        elif kind == "l":
            self._take(2 * abs(int.from_bytes(self._take(4), "little", signed=True)))
        elif kind == "c":
            self._code()
        else:
            raise ValueError(kind)

    def _code(self) -> None:
        is_recent = self._version >= _PYTHON_3_11
        counts = 4 if not self._version else 6 if _PYTHON_3_8 <= self._version < _PYTHON_3_11 else 5
        self._take(4 * counts)
        # Instructions, constants, names and variables, then the file's name and the function's.
        for field in "-+++----" if is_recent else "-+++++--":
            self.value(is_data=field == "+")
        self._take(4)
        for _ in range(2 if is_recent else 1):  # tables of lines and of exceptions
            self.value(is_data=False)

    def _number(self, size: int) -> int:
        return int.from_bytes(self._take(size), "little")

    def _take(self, size: int) -> bytes:
        taken = self._stream.read(size)
        if len(taken) < size:
            raise ValueError("cut short")
        return taken
