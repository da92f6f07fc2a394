"""The operations of an OpenAPI 3 or Swagger 2 document."""

import re
from collections import Counter
from typing import Any

from skillscan.flows.described.declared import LONGEST_DESCRIPTION, LONGEST_NAME, MOST_TOOLS, Declared
from skillscan.flows.described.documents import Json, mapping, sequence, string
from skillscan.flows.described.schemas import fields, resolved, simplified
from skillscan.flows.described.vocabulary import vocabulary
from skillscan.model.errors import UsageError

_MOST_PARAMETERS = 200
_MOST_FIELDS = 1_000_000  # of all operations, since each may refer to the same large schema
_MOST_SCOPES = 20


def read_openapi(name: str, root: Json) -> list[Declared]:
    version = str(root.get("openapi", root.get("swagger")))
    if not re.match(r"[23](\.|$)", version):
        raise UsageError(f"{name}: OpenAPI version {version[:20]!r} is not known; 2 and 3 are")
    found: list[Declared] = []
    names, size = Counter[str](), 0
    for route, entry in mapping(root.get("paths")).items():
        if route.startswith("x-"):
            continue
        item = resolved(entry, root)
        if not item and "$ref" in mapping(entry):
            # Its operations would go unseen, and the report would look whole.
            raise UsageError(f"{name}: the $ref of {route[:100]!r} leads to nothing in this file; bundle the document")
        for method in vocabulary().methods:
            if isinstance(item.get(method), dict):
                called = string(item[method].get("operationId")).strip()[:LONGEST_NAME]
                called = called or "_".join([method, *re.findall(r"\w+", route[:LONGEST_NAME])])
                while names[called]:
                    names[called] += 1
                    called = f"{called}_{names[called]}"
                names[called] = 1
                found.append(tool := _operation(called, route, method, item, root))
                size += sum(1 for schema in (tool.takes, tool.returns) for _ in fields(schema))
                if len(found) > MOST_TOOLS or size > _MOST_FIELDS:
                    raise UsageError(f"{name}: over {MOST_TOOLS:,} operations or {_MOST_FIELDS:,} fields")
    return found


def _operation(name: str, route: str, method: str, item: Json, root: Json) -> Declared:
    operation = item[method]
    said = (string(operation.get(key))[:LONGEST_DESCRIPTION].strip() for key in ("summary", "description"))
    responses = mapping(operation.get("responses"))
    success = next(
        (responses[status] for status in ("200", "201", "202", "2XX", "default") if status in responses), None
    )
    return Declared(
        name=name,
        description="\n".join(dict.fromkeys(filter(None, said)))[:LONGEST_DESCRIPTION],
        takes=_arguments(item, operation, root),
        returns=simplified(_schema_of(resolved(success, root)), root),
        origin="openapi",
        method=method,
        route=route[:LONGEST_NAME],
        permission=_permission(operation.get("security", root.get("security"))),
    )


def _arguments(item: Json, operation: Json, root: Json) -> Json:
    """Parameters and the body's properties, side by side, as in an MCP tool."""
    properties: Json = {}
    required: dict[str, bool] = {}
    body = _schema_of(resolved(operation.get("requestBody"), root))
    for each in (each for owner in (item, operation) for each in sequence(owner.get("parameters"))[:_MOST_PARAMETERS]):
        parameter = resolved(each, root)
        if parameter.get("in") == "body":
            body = parameter.get("schema")
        elif name := string(parameter.get("name"))[:LONGEST_NAME]:
            properties[name] = _schema_of(parameter) or parameter  # Swagger 2 has the type beside the name
            required[name] = parameter.get("required") is True or parameter.get("in") == "path"
    whole = simplified(body, root)
    if body is not None and "properties" not in whole:
        properties["body"], required["body"] = whole, True
    own = simplified({"properties": properties}, root).get("properties", {})
    return {
        "type": "object",
        "properties": whole.get("properties", {}) | own,
        "required": list(dict.fromkeys([*filter(required.get, required), *whole.get("required", [])])),
    }


def _schema_of(holder: Json) -> Any:
    content = mapping(holder.get("content"))
    if not content:
        return holder.get("schema")
    return mapping(content.get("application/json") or next(iter(content.values()))).get("schema", {})


def _permission(security: Any) -> str:
    """The scopes of the first way to authorise that names any."""
    for way in sequence(security)[:_MOST_SCOPES]:
        schemes = (scopes for scopes, _ in zip(mapping(way).values(), range(_MOST_SCOPES), strict=False))
        named = {string(scope)[:LONGEST_NAME] for scopes in schemes for scope in sequence(scopes)[:_MOST_SCOPES]}
        if named - {""}:
            return " ".join(sorted(named - {""}))
    return ""
