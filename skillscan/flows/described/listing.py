"""The result of MCP's tools/list."""

from typing import Any

from skillscan.flows.described.declared import LONGEST_DESCRIPTION, LONGEST_NAME, MOST_TOOLS, Declared
from skillscan.flows.described.documents import mapping, sequence, string
from skillscan.flows.described.schemas import simplified
from skillscan.model.errors import UsageError


def listed_in(document: Any) -> list[Any] | None:
    """The entries of a result, of a JSON-RPC reply, of a list of such pages, or of a plain list of tools."""
    if not isinstance(document, list):
        return _page(document)
    pages = [None if "name" in mapping(each) else _page(each) for each in document]
    return document if None in pages else [entry for page in pages for entry in sequence(page)]


def read_listing(name: str, entries: list[Any]) -> list[Declared]:
    if len(entries) > MOST_TOOLS:
        raise UsageError(f"{name}: over {MOST_TOOLS:,} tools")
    found: dict[str, Declared] = {}
    for number, entry in enumerate(map(mapping, entries), 1):
        called = string(entry.get("name"))
        if not called.strip() or len(called) > LONGEST_NAME:
            raise UsageError(f"{name}: tool {number} needs a `name` of 1 to {LONGEST_NAME} characters")
        takes, returns = (
            mapping(entry.get("inputSchema", entry.get("input_schema"))),
            mapping(entry.get("outputSchema")),
        )
        tool = Declared(
            name=called,
            description=(string(entry.get("description")) or string(entry.get("title"))).strip()[:LONGEST_DESCRIPTION],
            takes=simplified(takes, takes),
            returns=simplified(returns, returns),
            hints={key: value for key, value in mapping(entry.get("annotations")).items() if isinstance(value, bool)},
        )
        if found.setdefault(called, tool) != tool:
            raise UsageError(f"{name}: two different tools are named {called!r}")
    return list(found.values())


def _page(document: Any) -> list[Any] | None:
    tools = mapping(mapping(document).get("result", document)).get("tools")
    return tools if isinstance(tools, list) else None
