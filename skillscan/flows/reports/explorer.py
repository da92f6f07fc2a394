"""What the page's script is given. Tools, services and resources go by number, so no name is ever a key."""

from collections.abc import Hashable, Iterable
from typing import Generic, TypeVar

from skillscan.flows.graph import Key, key_of, keys_met_by
from skillscan.flows.network import CONVERSATION, DANGERS, can_be_steered
from skillscan.flows.tools import TEXT, Effect, Precondition, Resource, Tool, Trait
from skillscan.reports.style import where
from skillscan.reports.visible import visible

_Item = TypeVar("_Item", bound=Hashable)

_MEDIA = {TEXT: "the conversation", "file": "files", "variable": "variables", "url": "links", "address": "addresses"}
_WITHIN_A_SERVICE = "within a service"


class _Numbering(Generic[_Item]):
    def __init__(self, *first: _Item) -> None:
        self.numbers = {item: number for number, item in enumerate(first)}

    def of(self, item: _Item) -> int:
        return self.numbers.setdefault(item, len(self.numbers))

    def of_all(self, items: Iterable[_Item]) -> list[int]:
        return sorted({self.of(item) for item in items})


def explorer_data(tools: list[Tool]) -> dict[str, object]:
    services: _Numbering[str] = _Numbering()
    resources = _Numbering(CONVERSATION)
    media = _Numbering(_WITHIN_A_SERVICE)  # the script knows it, and the conversation, as 0
    entries = [_entry(tool, services, resources) for tool in tools]
    return {
        "tools": entries,
        "services": [visible(name) for name in services.numbers],
        "resources": [{"medium": media.of(_medium(key))} for key in resources.numbers],
        "media": list(media.numbers),
        "dangers": list(DANGERS.items()),
    }


def _entry(tool: Tool, services: _Numbering[str], resources: _Numbering[Key]) -> dict[str, object]:
    def given(effects: Iterable[Effect]) -> list[int]:
        return resources.of_all(key for effect in effects for key in sorted(keys_met_by(effect)))

    brought = {trait: given(each for each in tool.effects if trait in each.traits) for trait in Trait}
    return {
        "id": visible(tool.id),
        "service": services.of(tool.service),
        "name": visible(tool.name),
        "description": visible(" ".join(tool.description.split())),
        "permission": visible(tool.permission),
        "harms": tool.harms,
        "takes": resources.of_all(key_of(each) for each in tool.as_described().preconditions if each.carries),
        "steerable": can_be_steered(tool),
        "gives": given(tool.effects),
        "brings": {trait: numbers for trait, numbers in brought.items() if numbers},
        "facts": [(term, [visible(text) for text in texts]) for term, texts in facts(tool).items() if texts],
    }


def facts(tool: Tool) -> dict[str, list[str]]:
    return {
        "Needs": [_needed(each) for each in tool.preconditions if each.stated],
        "Gives": [_named(each) + (f" ({', '.join(each.traits)})" if each.traits else "") for each in tool.effects],
        "Harms": [harm.replace("-", " ") for harm in tool.harms],
        "Why": tool.why,
        "Permission": [tool.permission] if tool.permission else [],
        "From": [each for each in (tool.source, tool.location and where(tool.location)) if each],
    }


def _needed(precondition: Precondition) -> str:
    return _named(precondition) + (f", as {precondition.parameter}" if precondition.parameter else "")


def _named(resource: Resource) -> str:
    return " ".join(filter(None, (resource.scope, resource.kind, resource.name)))


def _medium(key: Key) -> str:
    return _WITHIN_A_SERVICE if key.scope else _MEDIA.get(key.kind, "other resources")
