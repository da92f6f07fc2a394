"""The way that a marker can take through a sequence of tools, from where it enters to the last one."""

from collections.abc import Sequence
from typing import NamedTuple

from skillscan.flows.graph import key_of, keys_met_by
from skillscan.flows.tools import TEXT, Effect, Precondition, Tool, Trait
from skillscan.model.harms import Harm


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
    is_shared = need.kind == TEXT or (giver.origin == "skill") == (taker.origin == "skill")
    return is_shared and key_of(need) in keys_met_by(effect)


def passes_on(need: Precondition, harm: Harm, is_last: bool) -> bool:
    """At the last step it is harm enough that an outsider's content picked the target."""
    return need.carries or (is_last and harm is not Harm.LEAKAGE and bool(need.parameter) and need.kind != TEXT)


def trail(steps: Sequence[Tool], harm: Harm) -> list[Link]:
    """The longest one; empty if there is none."""
    reaching: list[list[Link]] = []
    for at, taker in enumerate(steps):
        ways = [
            [*reaching[before], Link(before, effect, at, need)]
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
