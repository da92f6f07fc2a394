"""The HarmFlow graph: an edge where one tool's effect meets another's precondition.

Edges are held as an index from each resource to the tools that give it and those that need it. So the graph costs as
much as its tools, however many pairs they make, and a changed tool touches only its own entries.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from skillscan.flows.tools import Effect, Precondition, Resource, Tool


class Key(NamedTuple):
    kind: str
    scope: str
    name: str


def key_of(resource: Resource) -> Key:
    return Key(resource.kind, resource.scope, resource.name)


def keys_met_by(effect: Effect) -> set[Key]:
    return {key_of(effect), Key(effect.kind, effect.scope, "")}


class Graph:
    def __init__(self, tools: Iterable[Tool] = ()) -> None:
        self.tools: dict[str, Tool] = {}
        # Dicts keep their order, which seeded walks rely on.
        self._givers: dict[Key, dict[str, Tool]] = defaultdict(dict)
        self._takers: dict[Key, dict[str, Tool]] = defaultdict(dict)
        for tool in tools:
            self.put(tool)

    def put(self, tool: Tool) -> None:
        """Adds it, or replaces the tool of that id."""
        self.remove(tool.id)
        self.tools[tool.id] = tool
        for entry in self._entries(tool):
            entry[tool.id] = tool

    def remove(self, tool_id: str) -> None:
        if tool := self.tools.pop(tool_id, None):
            for entry in self._entries(tool):
                entry.pop(tool_id, None)

    def givers(self, precondition: Precondition) -> list[Tool]:
        return list(self._givers.get(key_of(precondition), {}).values())

    def takers(self, effect: Effect) -> list[Tool]:
        return _once(tool for key in sorted(keys_met_by(effect)) for tool in self._takers.get(key, {}).values())

    def before(self, tool: Tool) -> list[Tool]:
        return _once(each for needed in tool.preconditions for each in self.givers(needed) if each.id != tool.id)

    def after(self, tool: Tool) -> list[Tool]:
        return _once(each for effect in tool.effects for each in self.takers(effect) if each.id != tool.id)

    def _entries(self, tool: Tool) -> Iterator[dict[str, Tool]]:
        yield from (self._givers[key] for effect in tool.effects for key in keys_met_by(effect))
        yield from (self._takers[key_of(each)] for each in tool.preconditions)


def _once(tools: Iterable[Tool]) -> list[Tool]:
    return list({each.id: each for each in tools}.values())
