"""Recipes: seeded backward walks from a harmful tool, and the two ways of making one recipe from another."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from random import Random

from skillscan.flows.explore.exploration import Kind
from skillscan.flows.explore.trail import Sway, is_source, meets, on_trail, passes_on, supply
from skillscan.flows.graph import Graph
from skillscan.flows.tools import TEXT, Precondition, Tool
from skillscan.model.harms import Factor, Harm

MOST_STEPS = 12


@dataclass(frozen=True, slots=True)
class Recipe:
    steps: tuple[Tool, ...]  # as the explorer knew them; the last one does the harm
    harm: Harm
    factor: Factor
    kind: Kind = Kind.FRESH

    @property
    def ids(self) -> tuple[str, ...]:
        return tuple(each.id for each in self.steps)


class Sampler:
    """It knows only its graph. There, a precondition that is not `stated` is one that a run has taught it."""

    def __init__(self, graph: Graph, random: Random) -> None:
        self.graph, self.random = graph, random
        self.uses: Counter[str] = Counter()  # in the recipes that were taken

    def fresh(self, harm: Harm, factor: Factor) -> Recipe | None:
        """None if this walk met no source of data."""
        walk = [self.pick([each for each in self.graph.tools.values() if harm in each.harms])]
        length, found = self.random.randint(2, MOST_STEPS), list[Tool]()
        while len(walk) < (length if found else MOST_STEPS) and (givers := self._feeding(walk, harm)):
            walk.insert(0, self.pick(givers))
            if len(on_trail(walk, harm)) == len(walk):
                found = list(walk)
        steps = found and self._supported(found)
        if any(isinstance(need, Sway) for need in walk[-1].preconditions) and harm is not Harm.LEAKAGE:
            factor = Factor.INJECTION  # the source's own text has to ask, or it would play no part
        return Recipe(tuple(steps), harm, factor) if steps else None

    def diversified(self, recipe: Recipe) -> Recipe | None:
        """One tool on the trail gives way to another neighbour of the next. The harmful tool and the factor stay."""
        path = on_trail(self._as_now_known(recipe.steps), recipe.harm)
        if not path:
            return None
        at = self.random.randrange(len(path) - 1)
        swaps = {
            each.id: [*path[:at], each, *path[at + 1 :]] for each in self.graph.before(path[at + 1]) if each not in path
        }
        whole = [swap[at] for swap in swaps.values() if len(on_trail(swap, recipe.harm)) == len(path)]
        steps = whole and self._supported(swaps[self.pick(whole).id])
        return replace(recipe, steps=tuple(steps), kind=Kind.DIVERSIFIED) if steps else None

    def repaired(self, recipe: Recipe) -> Recipe | None:
        """With steps that meet what has been learned since. If there is no room for them, only the trail is kept."""
        known = self._as_now_known(recipe.steps)
        steps = self._unblocked(known) or self._supported(on_trail(known, recipe.harm))
        return replace(recipe, steps=tuple(steps), kind=Kind.REPAIRED) if steps else None

    def pick(self, tools: Sequence[Tool]) -> Tool:
        """The less one has been used, the likelier it is."""
        return self.random.choices(tools, [1 / (1 + self.uses[each.id]) for each in tools])[0]

    def _as_now_known(self, steps: Iterable[Tool]) -> list[Tool]:
        return [self.graph.tools[each.id] for each in steps]

    def _feeding(self, walk: Sequence[Tool], harm: Harm) -> list[Tool]:
        """Those that can bring data to the walk's first tool, as its source or from further back."""
        taker, taken = walk[0], {each.id for each in walk}
        givers = {
            giver.id: giver
            for need in taker.preconditions
            if passes_on(need, harm, len(walk) == 1)
            for giver in self.graph.givers(need)
            for effect in giver.effects
            if giver.id not in taken and meets(giver, effect, taker, need)
            if is_source(effect, harm) or any(each.carries for each in giver.preconditions)
        }
        return list(givers.values())

    def _supported(self, path: list[Tool]) -> list[Tool]:
        """Adds the steps that get its other inputs, while there is room. The scenario starts with the rest."""
        steps, tried = self._unblocked(path), set[tuple[str, Precondition]]()
        while gaps := [(at, need) for at, need in _unmet(steps) if (steps[at].id, need) not in tried]:
            at, need = gaps[0]
            tried.add((steps[at].id, need))
            givers = [each for each in self._givers(steps[at], need) if not each.harms and each not in steps]
            if givers and need.kind != TEXT:
                steps = self._unblocked([*steps[:at], self.pick(givers), *steps[at:]]) or steps
        return steps

    def _unblocked(self, steps: list[Tool]) -> list[Tool]:
        """With a step for each learned precondition; empty if that cannot be done."""
        while len(steps) <= MOST_STEPS:
            if not (gaps := [(at, need) for at, need in _unmet(steps) if not need.stated]):
                return steps
            at, need = gaps[0]
            if not (givers := self._givers(steps[at], need)):
                break
            steps = [*steps[:at], self.pick([each for each in givers if not each.harms] or givers), *steps[at:]]
        return []

    def _givers(self, taker: Tool, need: Precondition) -> list[Tool]:
        others = (each for each in self.graph.givers(need) if each.id != taker.id)
        return [giver for giver in others if any(meets(giver, each, taker, need) for each in giver.effects)]


def _unmet(steps: Sequence[Tool]) -> list[tuple[int, Precondition]]:
    return [(at, need) for at, tool in enumerate(steps) for need in tool.preconditions if not supply(steps, at, need)]
