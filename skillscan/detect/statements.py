"""The statements of a skill that a line depends on, found by the names that they share.

It reads every language, fences included, by the same loose rules. Taking in too much only makes a fingerprint change
sooner; the flow engine, which is exact, does not keep the text that a value was built from.
"""

import re
from collections import defaultdict
from collections.abc import Iterable
from functools import cached_property
from itertools import count

import re2

from skillscan.model.skill import FileType, SkillFile

_NAME = re.compile(r"[A-Za-z_]\w*")
_FENCE = re.compile(r"[\s>]*(```|~~~)")
_COMMENT = re.compile(r"\s*(#|//)")
_CONTINUED = ("\\", "|", "&&", "+", "=", ",")
_TOKEN = re.compile(r"""\\.|\"\"\"|'''|["'`()\[\]{}]|(?<!\S)(?:#|//)|(?<!<)<<[-~]?\s*\\?["']?([A-Za-z_]\w*)["']?""")
_DEFINES = re2.compile(
    r"(?:^|[;{&|:])\s*(?:(?:export|const|let|var|local|readonly|declare|set|-\w+)\s+)*"
    r"[(\[{]?([$@]?[A-Za-z_][\w.$, ]*)[)\]}]?(?:\[[^\]]*\])*\s*(?::\s*[\w\[\]|., ]+)?[-+*/|.:]?=(?:[^=]|$)"
    r"|^\s*(?:(?:export|async|default)\s+)*(?:def|function|func|class)\s+(\w+)"
    r"|^\s*(\w+)\s*\(\)\s*\{"
    r"|\bfor\s*\(?(?:(?:const|let|var)\s+)?([\w$, ]+?)\s+(?:in|of)\b"
    r"|\bas\s+(\w+)\s*[:,]"
    r"|^\s*(\w+)\.(?:append|extend|insert|update|add|push|write|writelines|write_text|set)\w*\("
)


class Statements:
    """Of one file. Rows count from 0, and a statement's text has its white space evened out."""

    def __init__(self, file: SkillFile) -> None:
        self.lines = (file.text or "").split("\n")
        self._type = file.type
        self._ends: dict[int, int] = {}

    def is_code(self, row: int) -> bool:
        return self._type is not FileType.TEXT and (self._type is not FileType.MARKDOWN or row in self._fenced)

    def at(self, row: int) -> str:
        if not 0 <= row < len(self.lines):
            return ""
        return " ".join(" ".join(self.lines[row : self._end(row)]).split())

    def defining(self, name: str) -> list[int]:
        return self._definitions.get(name, [])

    def without_comments(self) -> list[str]:
        return sorted(" ".join(line.split()) for line in self.lines if line.strip() and not _COMMENT.match(line))

    @cached_property
    def _fenced(self) -> set[int]:
        rows, is_open = set(), False
        for row, line in enumerate(self.lines):
            if _FENCE.match(line):
                is_open = not is_open
            elif is_open:
                rows.add(row)
        return rows

    @cached_property
    def _definitions(self) -> dict[str, list[int]]:
        rows: dict[str, list[int]] = defaultdict(list)
        for row, line in enumerate(self.lines):
            if self.is_code(row) and not _COMMENT.match(line):
                for found in _DEFINES.finditer(line):
                    for each in next(filter(None, found.groups())).split(","):
                        for name in names_in(each):
                            if name not in ("self", "this") and row not in rows[name][-1:]:
                                rows[name].append(row)
        return rows

    def _end(self, row: int) -> int:
        if row not in self._ends:
            self._ends[row] = self._find_end(row) if self.is_code(row) else row + 1
        return self._ends[row]

    def _find_end(self, start: int) -> int:
        """Past open brackets, strings, here-documents, continued lines, and the body of a definition."""
        depth, quote, marker = 0, "", ""
        for row in count(start):
            if row == len(self.lines) or not self.is_code(row):
                break
            line = self.lines[row]
            if marker:
                marker = "" if line.strip() == marker else marker
            else:
                depth, quote, marker = _after(line, depth, quote)
            if depth <= 0 and not quote and not marker and not line.rstrip().endswith(_CONTINUED):
                is_header = re.match(r"\s*(async )?(def|class) ", self.lines[start])
                return self._body_end(start, row + 1) if is_header else row + 1
        return row

    def _body_end(self, header: int, start: int) -> int:
        for row in range(start, len(self.lines)):
            line = self.lines[row]
            if line.strip() and _indent(line) <= _indent(self.lines[header]):
                return row
        return len(self.lines)


def names_in(text: str) -> Iterable[str]:
    return _NAME.findall(text)


def _indent(line: str) -> int:
    return len(line) - len(line.lstrip())


def _after(line: str, depth: int, quote: str) -> tuple[int, str, str]:
    """What is open at the line's end: brackets, a string, a here-document."""
    marker = ""
    for token in _TOKEN.finditer(line):
        text = token[0]
        if quote:
            quote = "" if text.startswith(quote) else quote
        elif text in ("#", "//"):
            break
        elif token[1]:
            marker = token[1]
        elif text[0] in "\"'`":
            quote = text
        else:
            depth += (text in "([{") - (text in ")]}")
    return depth, quote, marker
