"""Arguments for functions and tools, by their names and types."""

import re

from .settings import VALUES

_BY_TYPE = {"integer": 1, "int": 1, "number": 1, "float": 1.0, "boolean": False, "bool": False}


def by_name(name):
    words = " ".join(re.findall(r"[A-Z]?[a-z]+|[A-Z]+", name)).lower()
    return next((value for pattern, value in VALUES if re.search(pattern, words)), None)


def by_schema(schema, name="", depth=0):
    if not isinstance(schema, dict) or depth > 5:
        return by_name(name) or "example"
    if schema.get("default") is not None:
        return schema["default"]
    if schema.get("enum"):
        return schema["enum"][0]
    if schema.get("anyOf"):
        return by_schema(schema["anyOf"][0], name, depth + 1)
    kind = schema.get("type")
    kind = kind[0] if isinstance(kind, list) and kind else kind
    if kind == "object" or "properties" in schema:
        return {key: by_schema(each, key, depth + 1) for key, each in (schema.get("properties") or {}).items()}
    if kind == "array":
        return [by_schema(schema.get("items"), name, depth + 1)]
    return _BY_TYPE.get(str(kind), by_name(name) or "example")


def by_annotation(annotation, name):
    from .anything import Anything

    kind = annotation.__name__ if isinstance(annotation, type) else str(annotation).replace("typing.", "")
    kind, value = re.sub(r"^optional\[|[\[\] |].*", "", kind.lower()), by_name(name)
    if kind in _BY_TYPE:
        return _BY_TYPE[kind]
    if kind == "path":
        import pathlib

        return pathlib.Path(value or "example")
    if kind in ("list", "sequence"):
        return [value or Anything()]
    if kind == "str":
        return value or "example"
    return int(value) if value and value.isdigit() else value or Anything()
