"""JSON Schemas made small and whole: local references are followed, and no other is ever fetched."""

from collections.abc import Iterator
from typing import Any
from urllib.parse import unquote

from skillscan.flows.described.documents import Json, mapping, sequence, string

_DEEPEST = 5
_MOST_PARTS = 300  # of one schema, since references can multiply
_MOST_HOPS = 20
_MOST_CHOICES = 50
_LONGEST = 300
_KEPT = ("type", "format", "description", "default", "minimum", "maximum")


def resolved(value: Any, root: Json) -> Json:
    """What a reference leads to. Empty if it is remote, broken or endless."""
    for _ in range(_MOST_HOPS):
        reference = mapping(value).get("$ref")
        if not isinstance(reference, str):
            return mapping(value)
        if not reference.startswith("#") or len(reference) > _LONGEST:
            break
        value = root
        for step in reference.split("/")[1:]:
            key = unquote(step).replace("~1", "/").replace("~0", "~")
            is_index = isinstance(value, list) and key.isdecimal() and int(key) < len(value)
            value = value[int(key)] if is_index else mapping(value).get(key)
    return {}


def simplified(schema: Any, root: Json) -> Json:
    """With no reference, and with allOf, anyOf and oneOf merged into one schema that has all their properties."""
    return _Simplifier(root).simplified(schema, ())


def fields(schema: Json) -> Iterator[tuple[str, Json]]:
    """The properties of a simplified schema, at every depth."""
    for name, inner in schema.get("properties", {}).items():
        yield name, inner
        yield from fields(inner)
    if "items" in schema:
        yield from fields(schema["items"])


class _Simplifier:
    def __init__(self, root: Json) -> None:
        self._root, self._left = root, _MOST_PARTS

    def simplified(self, value: Any, within: tuple[int, ...]) -> Json:
        self._left -= 1
        schema = resolved(value, self._root)
        simple = {key: _brief(schema[key]) for key in _KEPT if isinstance(schema.get(key), str | int | float)}
        if types := [each for each in sequence(schema.get("type"))[:7] if string(each) not in ("", "null")]:
            simple["type"] = _brief(types[0])
        if choices := sequence(schema.get("enum"))[:_MOST_CHOICES]:
            simple["enum"] = [_brief(each) for each in choices if not isinstance(each, dict | list)]
        if id(schema) in within or len(within) > _DEEPEST or self._left <= 0:
            return simple
        within = (*within, id(schema))
        if properties := mapping(schema.get("properties")):
            # One large property must not hide those after it, so each of the top's is kept, if only in outline.
            simple["properties"] = {
                name[:_LONGEST]: self.simplified(properties[name], within)
                for name, _ in zip(properties, range(_MOST_PARTS), strict=False)
                if self._left > 0 or len(within) == 1
            }
        if required := sequence(schema.get("required"))[:_MOST_PARTS]:
            simple["required"] = [each[:_LONGEST] for each in required if isinstance(each, str)]
        if "items" in schema:
            simple["items"] = self.simplified(schema["items"], within)
        for keyword in ("allOf", "anyOf", "oneOf"):
            for part in sequence(schema.get(keyword))[:_MOST_CHOICES]:
                if self._left > 0 and mapping(part).get("type") != "null":
                    simple = _merged(simple, self.simplified(part, within), is_required=keyword == "allOf")
        return simple


def _merged(first: Json, second: Json, *, is_required: bool) -> Json:
    merged = {key: value for key, value in second.items() if key != "required"} | first
    if "properties" in second:
        merged["properties"] = second["properties"] | first.get("properties", {})
    if is_required and "required" in second:
        merged["required"] = list(dict.fromkeys(first.get("required", []) + second["required"]))
    return merged


def _brief(value: Any) -> Any:
    return value[:_LONGEST] if isinstance(value, str) else value
