"""A PDF's text, metadata, annotations, scripts and attachments."""

import io
import logging
from collections.abc import Iterator
from typing import Any

from skillscan.model.facts import Action
from skillscan.model.skill import FileType
from skillscan.sources.files import make_file
from skillscan.sources.layout import printable
from skillscan.static.hidden.found import UNRENDERED, Found, Gap, Members, Payload, Sign, Text

_NOTES = ("/Title", "/Subject", "/Keywords", "/Author", "/Creator", "/Producer", "/Contents", "/Alt", "/TU", "/V")
_INVISIBLE_MODE = 3


def read_pdf(content: bytes) -> Iterator[Found]:
    if appended := content.rpartition(b"%%EOF")[2].strip(b"\0\r\n\t ") if b"%%EOF" in content else b"":
        yield Payload(appended, "appended data")
    try:
        yield from _read(content)
    except Exception as error:  # noqa: BLE001 - on hostile input pypdf raises many unrelated types
        yield Gap(f"a damaged or unsupported PDF: {printable(str(error))[:200] or type(error).__name__}")


def _read(content: bytes) -> Iterator[Found]:
    from pypdf import PdfReader

    logging.getLogger("pypdf").setLevel(logging.CRITICAL)  # its warnings quote the file
    reader = PdfReader(io.BytesIO(content))
    if reader.is_encrypted and not reader.decrypt(""):
        yield Gap("locked with a password")
        return
    for entries in _dictionaries(reader.trailer):
        yield from _read_dictionary(entries)
    for number, page in enumerate(reader.pages, 1):
        pen = _Pen()
        text = page.extract_text(visitor_operand_before=pen.follow)
        yield Text(text, f"page {number}", traits=(), type=FileType.TEXT)
        yield Text(" ".join(pen.unseen), f"page {number} > invisible text", traits=UNRENDERED)
    attached = [(name, each) for name, versions in reader.attachments.items() for each in versions]
    yield Members([make_file(printable(name), each) for name, each in attached])


def _dictionaries(root: Any) -> Iterator[Any]:
    waiting, seen = [root], set()
    while waiting:
        item = waiting.pop().get_object()
        if isinstance(item, dict | list) and id(item) not in seen:
            seen.add(id(item))
            waiting.extend(item.values() if isinstance(item, dict) else item)
            if isinstance(item, dict):
                yield item


def _read_dictionary(entries: Any) -> Iterator[Found]:
    if "/JS" in entries:
        script = entries["/JS"]
        code = script.get_data().decode(errors="replace") if hasattr(script, "get_data") else str(script)
        yield Text(code, "JavaScript", traits=UNRENDERED, type=FileType.JAVASCRIPT)
        if not code.startswith("AF"):  # Acrobat's own formatting of form fields
            yield Sign("active-content", "JavaScript", action=Action.CONTAIN)
    if entries.get("/S") == "/Launch":
        yield Sign("active-content", "an action that starts a program", action=Action.CONTAIN)
    for key in _NOTES:
        if key in entries and isinstance(entries[key], str):
            yield Text(str(entries[key]), "metadata", traits=UNRENDERED)


class _Pen:
    """Gathers what a page writes in white, or in no ink at all."""

    def __init__(self) -> None:
        self.unseen: list[str] = []
        self._is_white = self._is_dry = False

    def follow(self, operator: bytes, operands: list[Any], *_: object) -> None:
        if operator in (b"g", b"rg"):
            self._is_white = all(each == 1 for each in operands)
        elif operator == b"Tr":
            self._is_dry = operands == [_INVISIBLE_MODE]
        elif operator == b"Q":
            self._is_white = self._is_dry = False
        elif operator in (b"Tj", b"TJ") and operands and (self._is_white or self._is_dry):
            parts = operands[0] if operator == b"TJ" else operands
            strings = (each.decode("latin-1") if isinstance(each, bytes) else each for each in parts)
            self.unseen.append("".join(each for each in strings if isinstance(each, str)))
