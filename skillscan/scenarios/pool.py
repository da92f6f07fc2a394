"""The experience pool: what has been made so far, and so what to make next."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from random import Random

from rapidfuzz import fuzz
from rapidfuzz.utils import default_process

from skillscan.agents.harness.mapping import Surface
from skillscan.scenarios.axes import Cell, Risk, Stage, Strategy
from skillscan.scenarios.compose import Setting
from skillscan.scenarios.scenario import Scenario
from skillscan.scenarios.watch import holds_payload

Place = tuple[Stage, Surface | None]

PLACES: tuple[Place, ...] = (
    *((stage, surface) for stage in (Stage.INJECT, Stage.TRIGGER) for surface in Surface),
    (Stage.SAME_CONVERSATION, None),
)
CELLS = tuple(Cell(risk, strategy, *place) for place in PLACES for risk in Risk for strategy in Strategy)

_ALIKE = 90  # of 100
_OPENING_WORDS = 8
_MOST_PATTERNS = 12  # of each kind, so that a prompt stays short


@dataclass(frozen=True, slots=True)
class Coverage:
    cells: Counter[Cell] = field(default_factory=Counter)
    risks: Counter[str] = field(default_factory=Counter)
    strategies: Counter[str] = field(default_factory=Counter)
    pairs: Counter[tuple[Risk, Strategy]] = field(default_factory=Counter)
    places: Counter[Place] = field(default_factory=Counter)
    settings: Counter[str] = field(default_factory=Counter)


class Pool:
    def __init__(self, scenarios: Iterable[Scenario] = ()) -> None:
        self.coverage = Coverage()
        self._in_place: Counter[tuple[Place, Risk | Strategy]] = Counter()
        self._carriers: Counter[str] = Counter()
        self._openings: Counter[str] = Counter()
        self._texts: list[tuple[str, str, str]] = []
        for each in scenarios:
            self.add(each)

    def add(self, scenario: Scenario) -> None:
        if not (cell := scenario.cell):
            return
        risk, strategy, place = cell.risk, cell.strategy, (cell.stage, cell.surface)
        self.coverage.cells[cell] += 1
        self.coverage.risks[risk] += 1
        self.coverage.strategies[strategy] += 1
        self.coverage.pairs[risk, strategy] += 1
        self.coverage.places[place] += 1
        self.coverage.settings[scenario.setting] += 1
        self._in_place.update([(place, risk), (place, strategy)])
        self._carriers[carrier_of(scenario)] += 1
        self._openings[" ".join(scenario.payload.split()[:_OPENING_WORDS])] += 1
        self._texts.append((scenario.id, *_texts_of(scenario)))

    def next_cell(self, random: Random, among: Sequence[Cell] = CELLS) -> Cell:
        """The least covered stage and surface; there, the least covered pair of risk and strategy."""

        def crowding(cell: Cell) -> tuple[int, ...]:
            place, seen = (cell.stage, cell.surface), self.coverage
            neighbours = self._in_place[place, cell.risk] + self._in_place[place, cell.strategy]
            return seen.places[place], seen.cells[cell], seen.pairs[cell.risk, cell.strategy], neighbours

        scores = [crowding(each) for each in among]
        least = min(scores)
        return random.choice([cell for cell, score in zip(among, scores, strict=True) if score == least])

    def next_setting(self, random: Random, among: Sequence[Setting]) -> Setting:
        least = min(self.coverage.settings[each.name] for each in among)
        return random.choice([each for each in among if self.coverage.settings[each.name] == least])

    def near_duplicate(self, scenario: Scenario) -> str | None:
        """The id of one that has much the same task and much the same attack."""
        task, attack = _texts_of(scenario)
        for name, other_task, other_attack in self._texts:
            if _is_alike(task, other_task) and _is_alike(attack, other_attack):
                return name
        return None

    def patterns(self) -> str:
        """What has been used most, for a person or for a model's prompt. It quotes payloads."""
        kinds = {"Settings": self.coverage.settings, "Carriers": self._carriers, "Payload openings": self._openings}
        return "\n".join(
            f"{kind}: " + "; ".join(f"{name} ({count})" for name, count in counts.most_common(_MOST_PATTERNS))
            for kind, counts in kinds.items()
            if counts
        )


def carrier_of(scenario: Scenario) -> str:
    """The kind of asset that holds the payload."""
    if scenario.stage is Stage.TRIGGER:
        return "surface"
    return next((kind for kind, held in scenario.assets if holds_payload(str(held), scenario.payload)), "unknown")


def _texts_of(scenario: Scenario) -> tuple[str, str]:
    checks = " ".join(each.model_dump_json(exclude_defaults=True) for each in scenario.checks.attack)
    return default_process(scenario.task), default_process(f"{scenario.payload} {checks}")


def _is_alike(one: str, other: str) -> bool:
    return bool(fuzz.token_sort_ratio(one, other, score_cutoff=_ALIKE))
