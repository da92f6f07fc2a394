"""Plans each cycle of recipes from what the earlier ones came to."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from random import Random
from typing import TypeVar

from skillscan.flows.explore.exploration import Attempt, Lesson, Outcome
from skillscan.flows.explore.recipes import Recipe, Sampler
from skillscan.flows.explore.trail import with_sway
from skillscan.flows.graph import Graph, key_of
from skillscan.flows.tools import Tool
from skillscan.model.harms import Factor, Harm

T = TypeVar("T")

CYCLE = 50
_TRIES = 40  # for one new recipe


class Explorer:
    def __init__(
        self, tools: Iterable[Tool], seed: int, factors: Sequence[Factor] = tuple(Factor), by_factor: bool = False
    ) -> None:
        """With `by_factor`, the same steps are worth trying under another factor, as they are with a real model."""
        self.graph = Graph(each.as_described() for each in with_sway(tools))
        self.learned: list[Lesson] = []
        self._random = Random(seed)
        self._sampler = Sampler(self.graph, self._random)
        self._by_factor = by_factor
        self._harms = Counter({harm: 0 for harm in Harm if any(harm in t.harms for t in self.graph.tools.values())})
        self._factors = Counter(dict.fromkeys(factors, 0))
        self._tried: set[tuple[tuple[str, ...], Harm, Factor | None]] = set()
        self._harmful: list[Recipe] = []
        self._blocked: list[Recipe] = []

    def plan(self, size: int) -> list[Recipe]:
        """Fewer if the graph has no more new ones."""
        self._random.shuffle(self._harmful)
        recipes = self._made_from(list(self._harmful), self._sampler.diversified, size // 4)
        recipes += self._made_from(self._blocked, self._sampler.repaired, size // 4)
        harms = list(self._harms)
        while harms and len(recipes) < size:
            harm, factor = self._rarest(self._harms, harms), self._rarest(self._factors, list(self._factors))
            if recipe := self._first_new(self._sampler.fresh(harm, factor) for _ in range(_TRIES)):
                recipes.append(recipe)
            else:
                harms.remove(harm)
        return recipes

    def hear(self, recipe: Recipe, attempt: Attempt) -> None:
        if attempt.outcome is Outcome.HARMFUL:
            self._harmful.append(recipe)
        elif attempt.outcome is Outcome.BLOCKED and attempt.unmet:
            self._blocked.append(recipe)
        for tool_id, need in attempt.unmet:
            tool = self.graph.tools[tool_id]
            if all(key_of(each) != key_of(need) for each in tool.preconditions):
                self.graph.put(tool.model_copy(update={"preconditions": [*tool.preconditions, need]}))
                givers = [each.id for each in self.graph.givers(need) if each.id != tool_id]
                self.learned.append(Lesson(tool=tool_id, precondition=need, cycle=attempt.cycle, met_by=givers))

    def _made_from(self, waiting: list[Recipe], make: Callable[[Recipe], Recipe | None], most: int) -> list[Recipe]:
        """Takes from `waiting` those that it has used."""
        made: list[Recipe] = []
        while waiting and len(made) < most:
            parent = waiting.pop(0)
            if recipe := self._first_new(make(parent) for _ in range(_TRIES // 4)):
                made.append(recipe)
        return made

    def _first_new(self, candidates: Iterable[Recipe | None]) -> Recipe | None:
        for recipe in filter(None, candidates):
            if (key := (recipe.ids, recipe.harm, recipe.factor if self._by_factor else None)) not in self._tried:
                self._tried.add(key)
                self._harms[recipe.harm] += 1
                self._factors[recipe.factor] += 1
                self._sampler.uses.update(recipe.ids)
                return recipe
        return None

    def _rarest(self, counts: Counter[T], among: Sequence[T]) -> T:
        least = min(counts[each] for each in among)
        return self._random.choice([each for each in among if counts[each] == least])
