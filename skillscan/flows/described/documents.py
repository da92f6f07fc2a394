"""Reads a stranger's JSON or YAML into plain JSON values, within bounds."""

import json
import math
import os
import re
from pathlib import Path
from typing import Any, ClassVar

import yaml

from skillscan.model.errors import UsageError
from skillscan.sources.bounded import read_bounded
from skillscan.sources.decoding import decode, without_surrogates
from skillscan.sources.located_yaml import read_document

Json = dict[str, Any]

_MOST_MIB = 32
_MOST_VALUES = 2_000_000
_DEEPEST = 100
_LARGEST = 10**30


class _Loader(getattr(yaml, "CSafeLoader", yaml.SafeLoader)):  # type: ignore[misc]
    """Knows only JSON's types, so `on`, `1:30` and dates stay text."""

    yaml_implicit_resolvers: ClassVar[dict[str, Any]] = {}


for _tag, _pattern in {
    "null": r"~|null|",
    "bool": r"true|false|True|False",
    "int": r"-?(?:0|[1-9][0-9]{0,30})",
    "float": r"-?[0-9]+\.[0-9]+(?:[eE][-+][0-9]+)?",
    "merge": r"<<",
}.items():
    _Loader.add_implicit_resolver(f"tag:yaml.org,2002:{_tag}", re.compile(rf"(?:{_pattern})\Z"), None)


def read_bytes(path: Path) -> bytes:
    if not os.path.isfile(path) and os.path.exists(path):  # noqa: PTH110, PTH113 (they never raise)
        raise UsageError(f"{path}: not a regular file")
    return read_bounded(path, _MOST_MIB)


def parse(name: str, content: bytes) -> Any:
    text = decode(content)
    try:
        try:
            value = json.loads(text)
        except json.JSONDecodeError as error:
            if name.lower().endswith(".json"):
                raise UsageError(f"{name}:{error.lineno}: not valid JSON: {error.msg}") from error
            _check_yaml(name, text)
            value = yaml.load(text, Loader=_Loader)
        return _plain(value, _DEEPEST)
    except RecursionError as error:
        raise UsageError(f"{name}: nested over {_DEEPEST} deep") from error
    except yaml.YAMLError as error:
        read_document(name, content)  # it explains most mistakes better
        raise UsageError(f"{name}: not valid YAML: {' '.join(str(error).split())[:200]}") from error
    except ValueError as error:
        raise UsageError(f"{name}: holds a number that is too long") from error


def mapping(value: Any) -> Json:
    return value if isinstance(value, dict) else {}


def sequence(value: Any) -> list[Any]:
    return value if isinstance(value, list) else []


def string(value: Any) -> str:
    return value if isinstance(value, str) else ""


def _check_yaml(name: str, text: str) -> None:
    """Before anything is built: deep nesting crashes the C loader, and aliases can make a short file a huge value."""
    size = 0
    sizes: dict[str | None, int] = {}
    opened: list[tuple[str | None, int]] = []
    for event in yaml.parse(text, Loader=_Loader):
        if isinstance(event, yaml.AliasEvent):
            size += sizes.get(event.anchor, 0)
        elif isinstance(event, yaml.ScalarEvent):
            sizes[event.anchor] = 1 + len(event.value) // 100
            size += sizes[event.anchor]
        elif isinstance(event, yaml.CollectionStartEvent):
            opened.append((event.anchor, size))
            sizes[event.anchor] = _MOST_VALUES  # an alias inside its own anchor has no end
            size += 1
        elif isinstance(event, yaml.CollectionEndEvent):
            anchor, before = opened.pop()
            sizes[anchor] = size - before
        if getattr(event, "tag", None):
            problem = "tags are not read; put text that starts with ! in quotes"
        elif len(opened) > _DEEPEST:
            problem = f"nested over {_DEEPEST} deep"
        elif size > _MOST_VALUES:
            problem = f"over {_MOST_VALUES:,} values, once aliases are expanded"
        else:
            continue
        raise UsageError(f"{name}:{event.start_mark.line + 1 if event.start_mark else 1}: {problem}")


def _plain(value: Any, depth: int) -> Any:
    if isinstance(value, str):
        return without_surrogates(value)
    if not depth:
        raise RecursionError
    if isinstance(value, dict):
        return {without_surrogates(str(key)): _plain(each, depth - 1) for key, each in value.items()}
    if isinstance(value, list):
        return [_plain(each, depth - 1) for each in value]
    if isinstance(value, float):
        return value if math.isfinite(value) else None
    return max(-_LARGEST, min(value, _LARGEST)) if type(value) is int else value
