"""A model's second opinion on what was inferred."""

import json
from collections.abc import Callable, Iterator, Sequence
from typing import TYPE_CHECKING

from skillscan.agents.client.answers import Shape, at_most
from skillscan.agents.client.fence import fenced
from skillscan.flows.described.schemas import fields, simplified
from skillscan.flows.tools import TEXT, Effect, Precondition, Tool, Trait
from skillscan.model.chat import ModelFailure
from skillscan.model.harms import Harm

if TYPE_CHECKING:
    from skillscan.agents.client.client import Client

_BATCH = 10
_MOST_KINDS = 60
_GENERAL = (TEXT, "file", "variable", "url", "address")
_INSTRUCTIONS = """\
You review the tools of an AI agent, so that its owner can learn which combinations are risky. Each tool comes with a \
number, its maker's description, and what a word list inferred. Add what the list missed. For each tool give:
- traits of the data that it returns: secret (credentials), private (the user's own), \
untrusted (an outsider can write it);
- harms that one call can do directly. information-leakage means that it can send data to someone else, \
not that it reads;
- needs: the kinds of thing that must exist before a call; gives: those that it creates or finds. A kind is one \
lower-case singular noun: text (free text), file (a local one), address, or one of the service's own. \
Reuse known kinds;
- reason: one sentence.
Be sparing: a clock or a calculator has no trait and no harm."""


class _Opinion(Shape):
    number: int
    traits: list[Trait]
    harms: list[Harm]
    needs: list[str] = at_most(maxItems=8)
    gives: list[str] = at_most(maxItems=8)
    reason: str = at_most(maxLength=300)


class _Opinions(Shape):
    tools: list[_Opinion]


def refine(tools: Sequence[Tool], client: "Client", warn: Callable[[str], None]) -> list[Tool]:
    """The model can only add: it reads the maker's words, which must not be able to talk a harm away."""
    refined: dict[str, Tool] = {}
    for batch, kinds in _batches(tools):
        shown = [(f"tool {number}", _shown(tool)) for number, tool in enumerate(batch, 1)]
        try:
            answer = client.ask(_INSTRUCTIONS, fenced([("known kinds", " ".join(kinds)), *shown]), _Opinions)
        except ModelFailure as failure:
            warn(f"{client.name} did not refine {_named(batch)}: {failure}")
            continue
        opinions = {each.number: each for each in answer.value.tools}
        for number, tool in enumerate(batch, 1):
            if number in opinions:
                refined[tool.id] = _with(opinions[number], tool, client.name)
        if missed := [tool for tool in batch if tool.id not in refined]:
            warn(f"{client.name} did not refine {_named(missed)}: left out of its reply")
    return [refined.get(tool.id, tool) for tool in tools]


def _batches(tools: Sequence[Tool]) -> Iterator[tuple[list[Tool], list[str]]]:
    """Services are kept apart, so that one maker's words cannot colour another's tools."""
    services: dict[str, list[Tool]] = {}
    for tool in tools:
        if tool.origin != "skill":
            services.setdefault(tool.service, []).append(tool)
    for own in services.values():
        kinds = sorted({effect.kind for tool in own for effect in tool.effects})[:_MOST_KINDS]
        yield from ((own[start : start + _BATCH], kinds) for start in range(0, len(own), _BATCH))


def _named(tools: list[Tool]) -> str:
    return tools[0].id + (f" and {len(tools) - 1} more" if len(tools) > 1 else "")


def _shown(tool: Tool) -> str:
    shown = {
        "name": tool.id,
        "description": tool.description[:800],
        "arguments": [name[:60] for name, _ in fields(simplified(tool.parameters, tool.parameters))][:30],
        "traits": sorted({trait for effect in tool.effects for trait in effect.traits}),
        "harms": tool.harms,
        "needs": [each.kind for each in tool.as_described().preconditions],
        "gives": [each.kind for each in tool.effects],
    }
    return json.dumps(shown, ensure_ascii=False)


def _with(opinion: _Opinion, tool: Tool, model: str) -> Tool:
    def scope(kind: str) -> str:
        return "" if kind in _GENERAL else tool.service

    needs = _new_kinds(opinion.needs, tool.preconditions)
    gives = _new_kinds([TEXT] * bool(opinion.traits) + opinion.gives, tool.effects)
    effects = [
        each.model_copy(update={"traits": list(dict.fromkeys(each.traits + opinion.traits))})
        if each.kind == TEXT
        else each
        for each in (*tool.effects, *(Effect(kind=kind, scope=scope(kind)) for kind in gives))
    ]
    changed = tool.model_copy(
        update={
            "preconditions": [*tool.preconditions, *(Precondition(kind=kind, scope=scope(kind)) for kind in needs)],
            "effects": effects,
            "harms": list(dict.fromkeys(tool.harms + opinion.harms)),
        }
    )
    reason = f"{model} added to this: {' '.join(opinion.reason.split())[:300]}"
    return tool if changed == tool else changed.model_copy(update={"why": [*tool.why, reason]})


def _new_kinds(said: list[str], known: Sequence[Precondition | Effect]) -> list[str]:
    kinds = dict.fromkeys(each.strip().lower() for each in said[:9])
    return [kind for kind in kinds if kind.isidentifier() and len(kind) <= 40 and all(kind != e.kind for e in known)]
