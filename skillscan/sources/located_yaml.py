"""Reads an operator's YAML file into a pydantic model. Each mistake names its file and line.

Scalars stay strings until the model converts them, so `no`, `1.10` and `0123` are never read as something else.
"""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from difflib import get_close_matches
from typing import Any, NoReturn, TypeVar, get_args

import yaml
from pydantic import BaseModel, ValidationError
from pydantic_core import ErrorDetails

from skillscan.model.errors import UsageError
from skillscan.sources.decoding import decode

Model = TypeVar("Model", bound=BaseModel)
Keys = tuple[str | int, ...]  # the way from the top of a document to one of its values

_DEEPEST = 50
_MOST_PROBLEMS = 10
_NULLS = ("", "~", "null", "Null", "NULL")
_EXPECTED = {
    "dict_type": "keys with values",
    "model_type": "keys with values",
    "list_type": "a list, such as [a, b]",
    "tuple_type": "a list, such as [a, b]",
    "string_type": "text",
    "int_parsing": "a whole number",
    "int_type": "a whole number",
}


@dataclass(frozen=True, slots=True)
class Document:
    name: str
    text: str
    value: Any
    lines: dict[Keys, int]

    def place(self, *keys: str | int) -> str:
        """`file:line` of a value or, if it is missing, of what should hold it."""
        known = (keys[:length] for length in range(len(keys), -1, -1) if keys[:length] in self.lines)
        return f"{self.name}:{self.lines.get(next(known, ()), 1)}"

    def check_version(self, known: int) -> None:
        """Comes first, since a newer format's keys would all look like mistakes."""
        written = self.value.get("version") if isinstance(self.value, dict) else None
        if written is None:
            raise UsageError(f"{self.place()}: `version: {known}` is missing")
        if written != str(known):
            is_newer = re.fullmatch(r"[0-9]{1,9}", str(written)) and int(written) > known
            problem = f"{written} needs a newer skillscan" if is_newer else f"must be {known}"
            raise UsageError(f"{self.place('version')}: version {problem}")

    def validate(self, model: type[Model]) -> Model:
        try:
            return model.model_validate(self.value)
        except ValidationError as error:
            # A misspelt key is also a missing one, and the first is the more useful to hear.
            errors = sorted(error.errors(), key=lambda each: each["type"] == "missing")[:_MOST_PROBLEMS]
            problems = (f"{self.place(*each['loc'])}: {_problem(each, model)}" for each in errors)
            raise UsageError("\n".join(problems)) from error


def read_document(name: str, content: bytes) -> Document:
    """`name` is what errors call the file."""
    text = decode(content)
    builder = _Builder(name, yaml.parse(text, Loader=getattr(yaml, "CSafeLoader", yaml.SafeLoader)))
    if odd := yaml.reader.Reader.NON_PRINTABLE.search(text):
        line = text.count("\n", 0, odd.start()) + 1
        raise UsageError(f"{name}:{line}: not valid YAML: the control character U+{ord(odd[0]):04X}")
    try:
        return Document(name, text, builder.document(), builder.lines)
    except yaml.MarkedYAMLError as error:
        raise UsageError(f"{name}:{_syntax_problem(error, text.splitlines())}") from error


def unknown(what: str, word: str, known: Iterable[str]) -> str:
    names = sorted(known)
    if close := get_close_matches(word.lower(), names, n=1):
        return f"unknown {what} {word!r}; did you mean {close[0]}?"
    return f"unknown {what} {word!r}" + (f"; choose from {', '.join(names)}" if 0 < len(names) <= 15 else "")


class _Builder:
    """PyYAML's own constructor forgets lines, and lets the last of two equal keys win."""

    def __init__(self, name: str, events: Iterator[Any]) -> None:
        self._name, self._events = name, events
        self._anchored: dict[str | None, Any] = {}
        self.lines: dict[Keys, int] = {}

    def document(self) -> Any:
        value = None
        for event in self._events:
            if isinstance(event, yaml.NodeEvent):
                if not self.lines:
                    value = self._value(event, ())
                elif self._value(event, ()) is not None:
                    self._fail(event, "a second document begins; remove the `---` before it")
        return value

    def _value(self, event: Any, keys: Keys) -> Any:
        self.lines.setdefault(keys, event.start_mark.line + 1)
        if len(keys) > _DEEPEST:
            self._fail(event, f"nested over {_DEEPEST} deep")
        if isinstance(event, yaml.AliasEvent):
            if event.anchor not in self._anchored:
                self._fail(event, f"*{event.anchor} refers to nothing; put text that starts with * in quotes")
            return self._anchored[event.anchor]
        if event.tag:
            self._fail(event, "tags are not read; put text that starts with ! in quotes")
        value: Any
        if isinstance(event, yaml.ScalarEvent):
            value = None if not event.style and event.value in _NULLS else event.value
        elif isinstance(event, yaml.SequenceStartEvent):
            value = [self._value(item, (*keys, index)) for index, item in enumerate(self._members())]
        else:
            value = self._mapping(keys)
        self._anchored[event.anchor] = value
        return value

    def _mapping(self, keys: Keys) -> dict[str, Any]:
        mapping: dict[str, Any] = {}
        for key in self._members():
            if not isinstance(key, yaml.ScalarEvent):
                self._fail(key, "a key must be plain text")
            inner = (*keys, key.value)
            if key.value in mapping:
                self._fail(key, f"duplicate key {key.value!r}, which is already on line {self.lines[inner]}")
            self.lines[inner] = _line(key)
            mapping[key.value] = self._value(next(self._events), inner)
        return mapping

    def _members(self) -> Iterator[Any]:
        while not isinstance(event := next(self._events), yaml.CollectionEndEvent):
            yield event

    def _fail(self, event: Any, problem: str) -> NoReturn:
        raise UsageError(f"{self._name}:{_line(event)}: {problem}")


def _line(event: Any) -> int:
    return int(event.start_mark.line) + 1


def _syntax_problem(error: yaml.MarkedYAMLError, lines: list[str]) -> str:
    mark = error.problem_mark
    # What was left open is only noticed further on.
    if error.context_mark and re.search("flow|quoted|simple key", error.context or ""):
        mark = error.context_mark
    row = min(mark.line if mark else 0, len(lines) - 1)
    if re.match(r"[ -]*\t", lines[row]):
        return f"{row + 1}: a tab is used to indent; YAML needs spaces"
    if lines[row].startswith("```"):
        return f"{row + 1}: a Markdown fence is not YAML; remove this line and its twin"
    if odd := next((at for at, line in enumerate(lines[: row + 1], 1) if re.search(r"^ *\xa0|:\xa0", line)), None):
        return f"{odd}: a no-break space stands where YAML needs a plain one"
    hint = "; put text that starts with * in quotes" if "alias" in (error.context or "") else ""
    return f"{row + 1}: not valid YAML: {' '.join(filter(None, (error.problem, error.context)))}{hint}"


def _problem(error: ErrorDetails, model: type[BaseModel]) -> str:
    keys, kind = error["loc"], error["type"]
    if kind == "extra_forbidden":
        return unknown("key", str(keys[-1]), _keys_at(model, keys[:-1]))
    if kind == "missing":
        return f"`{keys[-1]}` is missing"
    is_key = keys[-1:] == ("[key]",)
    names = [each for each in (keys[:-2] if is_key else keys) if isinstance(each, str)]
    if error["input"] is None:
        problem = "has no value"
    elif kind in ("enum", "literal_error"):
        choices = re.findall(r"'([^']*)'", error["ctx"]["expected"])
        problem = unknown("key" if is_key else "value", _brief(error["input"]), choices)
    else:
        problem = f"expected {_EXPECTED[kind]}" if kind in _EXPECTED else error["msg"].removeprefix("Value error, ")
    return f"{'.'.join(names)}: {problem}" if names else problem


def _brief(value: Any) -> str:
    """Aliases can make a short file a huge value."""
    return value[:100] if isinstance(value, str) else "[...]" if isinstance(value, list) else "{...}"


def _keys_at(model: type[BaseModel], keys: Keys) -> list[str]:
    for key in keys:
        if isinstance(key, str) and key in model.model_fields:
            model = next(_models_in(model.model_fields[key].annotation), model)
    return [field.alias or name for name, field in model.model_fields.items()]


def _models_in(annotation: Any) -> Iterator[type[BaseModel]]:
    for argument in get_args(annotation):
        yield from _models_in(argument)
    if not get_args(annotation) and isinstance(annotation, type) and issubclass(annotation, BaseModel):
        yield annotation
