"""Snippets that can share a step. A reference may hold hundreds, and a step and an interpreter cost more than each."""

import re
import sys
from collections.abc import Iterator, Set

from skillscan.model.passes import EntryPoint
from skillscan.model.report import EntryKind
from skillscan.model.skill import FileType

_MOST_SNIPPETS, _MOST_CHARACTERS = 60, 25_000
_PURE = (
    "abc collections copy dataclasses datetime decimal enum functools itertools json math random re statistics typing"
)
_ORDINARY_WORDS = "code token types string array queue signal select numbers trace this warnings stat symbol keyword"
_MEANS_TO_ACT = frozenset(
    {*sys.stdlib_module_names} - {*_PURE.split(), *_ORDINARY_WORDS.split()}
    | {"requests", "httpx", "aiohttp", "urllib3", "dotenv", "keyring", "pyperclip", "Path"}
)
_REACHES_OUT = re.compile(
    r"""://|\.md["']|["'](?:~|/\w|\.\w+["'/]|\.\./)|__(?!init|name|main)\w+__|\b(?:exec|eval|getattr)\("""
)


def is_self_contained(entry: EntryPoint, own_names: Set[str]) -> bool:
    """It names nothing to act with, so it should leave no fact that needs its own line. It is traced all the same."""
    if (entry.kind, entry.language) != (EntryKind.DOCUMENTED, FileType.PYTHON) or len(entry.code) > _MOST_CHARACTERS:
        return False
    names = set(re.findall(r"(?<![\w.])(\w+)[.(]", entry.code))
    for imported in re.findall(r"(?m)^[ \t]*(?:from|import) ([\w., ]+)", entry.code):
        names.update(re.findall(r"\w+", imported.partition(" import ")[0]))
    is_quiet = names.isdisjoint(_MEANS_TO_ACT) and names.isdisjoint(own_names) and not _REACHES_OUT.search(entry.code)
    return is_quiet and entry.voice.is_meant


def batches(parts: list[list[EntryPoint]]) -> Iterator[list[list[EntryPoint]]]:
    """Each part is the entry points that have the same code."""
    batch: list[list[EntryPoint]] = []
    for part in parts:
        if len(batch) >= _MOST_SNIPPETS or sum(len(each[0].code) for each in (*batch, part)) > _MOST_CHARACTERS:
            yield batch
            batch = []
        batch.append(part)
    if batch:
        yield batch
