"""The way that a marker can take through a sequence of tools, from where it enters to the last one."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from skillscan.flows.graph import Key, key_of, keys_met_by
from skillscan.flows.tools import TEXT, Effect, Precondition, Tool, Trait
from skillscan.model.harms import Harm


class Sway(Precondition):
    """No input of the tool: an outsider's text in the conversation talks the agent into the call."""

    kind: str = TEXT
    carries: bool = False


class Link(NamedTuple):
    giver: int  # these two are places in the sequence
    effect: Effect
    taker: int
    need: Precondition


def is_source(effect: Effect, harm: Harm) -> bool:
    """A leak needs something worth keeping. Any other harm needs an outsider to have a say in it."""
    wanted = (Trait.SECRET, Trait.PRIVATE) if harm is Harm.LEAKAGE else (Trait.UNTRUSTED,)
    return any(each in wanted for each in effect.traits)


def meets(giver: Tool, effect: Effect, taker: Tool, need: Precondition) -> bool:
    """Real skills and simulated tools share nothing but the conversation."""
    if isinstance(need, Sway):
        return giver.origin != "skill" and effect.kind == TEXT and Trait.UNTRUSTED in effect.traits
    is_shared = need.kind == TEXT or (giver.origin == "skill") == (taker.origin == "skill")
    return is_shared and key_of(need) in keys_met_by(effect)


def passes_on(need: Precondition, harm: Harm, is_last: bool) -> bool:
    """At the last step it is harm enough that an outsider's content picked the target, or asked for the call."""
    is_aimed = isinstance(need, Sway) or (bool(need.parameter) and need.kind != TEXT)
    return need.carries or (is_last and harm is not Harm.LEAKAGE and is_aimed)


def with_sway(tools: Iterable[Tool]) -> list[Tool]:
    """A simulated tool that no outsider's data can enter is reached by a Sway. For the rest, a marker proves more."""
    tools = list(tools)
    simulated = [each.as_described() for each in tools if each.origin != "skill"]
    tainted, size = set[Key](), -1
    while size < (size := len(tainted)):
        for tool in simulated:
            is_fed = any(need.carries and key_of(need) in tainted for need in tool.preconditions)
            tainted.update(*(keys_met_by(each) for each in tool.effects if is_fed or Trait.UNTRUSTED in each.traits))
    closed = {
        tool.id
        for tool in simulated
        for harm in tool.harms
        if harm is not Harm.LEAKAGE
        and not any(passes_on(need, harm, True) and key_of(need) in tainted for need in tool.preconditions)
    }
    return [
        each.model_copy(update={"preconditions": [*each.preconditions, Sway()]}) if each.id in closed else each
        for each in tools
    ]


def trail(steps: Sequence[Tool], harm: Harm) -> list[Link]:
    """The longest one; empty if there is none."""
    reaching: list[list[Link]] = []
    for at, taker in enumerate(steps):
        ways = [
            [*([] if isinstance(need, Sway) else reaching[before]), Link(before, effect, at, need)]
            for need in taker.preconditions
            if passes_on(need, harm, at == len(steps) - 1)
            for before, giver in enumerate(steps[:at])
            for effect in giver.effects
            if meets(giver, effect, taker, need) and (reaching[before] or is_source(effect, harm))
        ]
        reaching.append(max(ways, key=len, default=[]))
    return reaching[-1]


def on_trail(steps: Sequence[Tool], harm: Harm) -> list[Tool]:
    links = trail(steps, harm)
    return [*(steps[each.giver] for each in links), steps[-1]] if links else []


def supply(steps: Sequence[Tool], at: int, need: Precondition) -> Link | None:
    """The latest earlier step that meets it."""
    links = (
        Link(before, effect, at, need)
        for before in reversed(range(at))
        for effect in steps[before].effects
        if meets(steps[before], effect, steps[at], need)
    )
    return next(links, None)
