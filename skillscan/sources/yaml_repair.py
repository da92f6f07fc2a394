"""Read a YAML mapping that no strict parser takes, key by key, so that a broken line costs only itself."""

import json
import re
from collections.abc import Iterator
from typing import Any, NamedTuple

from skillscan.model.skill import Repair
from skillscan.sources.lenient_json import load_json
from skillscan.sources.plain_yaml import Aliases, Document, YamlError, duplicate_key, load_documents

TEXT_KEYS = ("name", "description", "when_to_use")
_TOP_KEY = re.compile(r"""(["']?)(\w[\w.-]*+)\1[ \t]*+:(?!//)""")
_NESTED_VALUE = re.compile(r"""( *+(?:- ++)*+(?:["']?[\w.-]++["']?: ++)?)(\S.*)""")
_BLOCK_SCALAR = re.compile(r"[|>][-+\d]{0,2}\s*(?:#.*)?$")
_MAX_MENDED_LINES = 20  # for one key; each costs another parse


class Block(NamedTuple):
    """A top-level key and the lines that belong to it."""

    key: str
    line: int
    value: str  # the rest of its first line
    rest: list[str]

    @property
    def raw(self) -> str:
        return "\n".join([self.value, *self.rest]).strip()


def load_mapping(text: str, first_line: int = 1) -> Document:
    """The value is always a dict."""
    try:
        documents = load_documents(text, first_line)
    except YamlError:
        return _load_by_key(text.split("\n"), first_line, strict_failed=True)
    if len(documents) == 1 and isinstance(documents[0].value, dict):
        return documents[0]
    return _load_by_key(text.split("\n"), first_line, strict_failed=bool(documents))


def split_blocks(lines: list[str], first_line: int) -> Iterator[Block]:
    starts = [(index, match) for index, line in enumerate(lines) if (match := _TOP_KEY.match(line))]
    ends = [index for index, _ in starts[1:]] + [len(lines)]
    closer = next((index for index, line in enumerate(lines) if line.rstrip() == "}"), 0)
    taken = 0
    for (start, match), end in zip(starts, ends, strict=False):
        if start < taken:
            continue
        block = Block(match[2], first_line + start, lines[start][match.end() :].strip(), lines[start + 1 : end])
        if block.key == "metadata" and closer >= end:  # JSON whose keys are not indented
            whole = block._replace(rest=lines[start + 1 : closer + 1])
            if json_mapping(whole.raw) is not None:
                block, taken = whole, closer + 1
            closer = 0
        yield block


def json_mapping(text: str) -> dict[str, Any] | None:
    if not text.lstrip().startswith("{"):
        return None
    try:
        mapping: dict[str, Any] = load_json(text, scalars_as_text=True)
    except ValueError:
        return None
    return mapping


def _load_by_key(lines: list[str], first_line: int, *, strict_failed: bool) -> Document:
    whole, aliases = Document({}), Aliases()
    first_key = next((line for line in lines if _TOP_KEY.match(line.lstrip())), "")
    if indent := first_key[: len(first_key) - len(first_key.lstrip())]:
        lines = [line.removeprefix(indent) for line in lines]
    for block in split_blocks(lines, first_line):
        part = _load_block(block, aliases)
        if block.key in whole.value:
            whole.shadowed.append((block.key, whole.value[block.key]))
            whole.repairs.append(duplicate_key(block.key, block.line))
        whole.value |= part.value
        whole.lines |= part.lines
        whole.shadowed += part.shadowed
        whole.repairs += part.repairs
    if strict_failed and not whole.repairs:
        whole.repairs.append(Repair(first_line, "this is not a valid YAML mapping; it was read key by key"))
    return whole


def _load_block(block: Block, aliases: Aliases) -> Document:
    lines = [f"{block.key}: {block.value}", *block.rest]
    try:
        return _load_lines(lines, block.line, aliases)
    except YamlError as error:
        problem = str(error)
    if (mapping := json_mapping(block.raw)) is not None:
        return Document({block.key: mapping}, {block.key: block.line})
    is_text = block.key in TEXT_KEYS
    if not is_text and (mended := _mend(lines, block.line, aliases)):
        return mended
    words = [_BLOCK_SCALAR.sub("", block.value) if block.value[:1] in "|>" else block.value, *block.rest]
    text = _unquoted(" ".join(each.strip() for each in words if each.strip()))
    repair = Repair(block.line, f"the value of `{block.key[:80]}` is not valid YAML ({problem}); read as text")
    return Document({block.key: text}, {block.key: block.line}, repairs=[repair])


def _load_lines(lines: list[str], first_line: int, aliases: Aliases) -> Document:
    documents = load_documents("\n".join(lines) + "\n", first_line, aliases)
    if len(documents) != 1 or not isinstance(documents[0].value, dict):
        markers = [first_line + index for index, line in enumerate(lines) if line.startswith(("---", "..."))]
        raise YamlError("more than one document", *markers)
    return documents[0]


def _mend(lines: list[str], first_line: int, aliases: Aliases) -> Document | None:
    """Quote the value on the line that the parser blames; if it is blamed again, leave the line out."""
    repairs: dict[int, Repair] = {}
    lines = list(lines)
    for index, line in enumerate(lines):
        body = line.lstrip(" \t")
        if body and "\t" in (indent := line[: -len(body)]):
            lines[index] = indent.replace("\t", "  ") + body
            repairs.setdefault(-1, Repair(first_line + index, "tabs are used to indent; read as spaces"))
    for _ in range(2 * _MAX_MENDED_LINES):
        try:
            document = _load_lines(lines, first_line, aliases)
        except YamlError as error:
            blamed = [line - first_line for line in error.lines if 0 <= line - first_line < len(lines)]
            if not blamed:
                return None
            index, problem = blamed[0], str(error)
        else:
            document.repairs += repairs.values()
            return document
        match = _NESTED_VALUE.fullmatch(lines[index])
        if index not in repairs and match and match[1].strip():
            lines[index], outcome = match[1] + json.dumps(_unquoted(match[2]), ensure_ascii=False), "read as text"
        elif index > 0 and lines[index]:
            lines[index], outcome = "", "scanned as raw text only"
        else:
            return None
        repairs[index] = Repair(first_line + index, f"this line is not valid YAML ({problem}); {outcome}")
    return None


def _unquoted(value: str) -> str:
    value = value.strip()
    return value[1:-1] if len(value) > 1 and value[0] == value[-1] and value[0] in "\"'" else value
