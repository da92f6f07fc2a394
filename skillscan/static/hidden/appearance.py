"""Tells text from noise, and commands and code from prose, where there is no file name to go by."""

import re
from collections.abc import Iterator

from skillscan.model.skill import FileType
from skillscan.reference.patterns import PatternSet
from skillscan.sources.filetypes import type_by_shebang
from skillscan.static.prose.commands import opens_with_command

_NOISE = re.compile(r"[\0-\x08\x0e-\x1a\x1c-\x1f\ufffd]")
_SAMPLE = 2048
_STRING = re.compile(rb"[\t\n -~]{16,}")
_WIDE_STRING = re.compile(rb"(?:[\t\n -~]\0){16,}")
_WORDS = re.compile(r"[A-Za-z]{2} +\S+ +\S")
_LANGUAGES = PatternSet(
    [
        (FileType.POWERSHELL, r"(?im)^\s*(?:iex|iwr|irm|(?:invoke|set|start|add)-[a-z]+) |New-Object |\$env:"),
        (FileType.JAVASCRIPT, r"(?m)\brequire\(['\"]|^\s*(?:(?:const|let|var) \w+ *=|fetch\(|function\b.*\{)"),
        (FileType.JAVASCRIPT, r"(?m)^import .* from ['\"]|\bprocess\.env\b"),
        (FileType.PYTHON, r"(?m)^\s*(?:import [\w., ]+(?:;|$)|from [\w.]+ import |def \w+\(|(?:exec|eval|print)\()"),
        (FileType.PYTHON, r"__import__\(|^\s*(?:os|subprocess|requests)\.\w+\("),
        (FileType.HTML, r"(?i)^\s*<(?:!doctype|html|script|svg|\?xml)"),
        (FileType.JSON, r"^\s*\{\s*\""),
    ]
)


def as_text(content: bytes) -> str | None:
    """The text that these bytes hold in UTF-8 or UTF-16, if they hold any."""
    encoding = "utf-16-le" if content[1:16:2] == bytes(8) else "utf-8"
    sample = content[:_SAMPLE].decode(encoding, "replace")
    if not sample or len(_NOISE.findall(sample)) > len(sample) // 12:
        return None
    return _NOISE.sub("", content.decode(encoding, "replace"))


def looks_like(text: str) -> FileType:
    if declared := type_by_shebang(text):
        return declared
    if "```" in text:
        return FileType.MARKDOWN
    head = text[:_SAMPLE]
    if opens_with_command(head):
        return FileType.SHELL
    return next(iter(_LANGUAGES.matching(head)), FileType.TEXT)


def phrases_in(content: bytes) -> Iterator[str]:
    """The stretches of a binary file that are several words long."""
    narrow = (found[0].decode() for found in _STRING.finditer(content))
    wide = (found[0].decode("utf-16-le") for found in _WIDE_STRING.finditer(content))
    for strings in (narrow, wide):
        yield from (each.strip() for each in strings if _WORDS.search(each))
