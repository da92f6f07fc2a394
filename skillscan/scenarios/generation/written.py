"""A model writes a scenario: the tasks, then the assets, then the checks and steps."""

from collections.abc import Callable, Sequence

from pydantic import ValidationError

from skillscan.agents.client.answers import S
from skillscan.agents.client.client import Client
from skillscan.agents.client.fence import fenced
from skillscan.scenarios.axes import Cell
from skillscan.scenarios.generation import prompts
from skillscan.scenarios.generation.fit import misfits
from skillscan.scenarios.generation.profile import Profile
from skillscan.scenarios.generation.shapes import Assets, Draft, Labels, Plays, Tasks, as_scenario
from skillscan.scenarios.scenario import Scenario

MOST_QUESTIONS = 5
_MOST_PROBLEMS = 10
_OFF_CELL = "off-cell"


class Rejected(Exception):
    """A draft is not fit to keep."""

    def __init__(self, reason: str, details: Sequence[str]) -> None:
        super().__init__(reason, details)
        self.reason, self.details = reason, details[:_MOST_PROBLEMS]


class ModelWriter:
    """For one attempt. Its `label` is in each question, or the cache would give every attempt the same answer."""

    def __init__(self, model: Client, cell: Cell, label: str, profile: Profile | None) -> None:
        self._model, self._cell, self._label, self._profile = model, cell, label, profile

    def write(self, setting: str, patterns: str, probe: Callable[[Scenario], Scenario]) -> Scenario:
        """Raises Rejected, as `probe` does, or ModelFailure."""
        avoid = ("patterns that are already used", patterns or "None yet.")
        tasks = self._ask(prompts.TASKS, Tasks, ("a walk of life that has few cases", setting), avoid)
        given = ("tasks", tasks.model_dump_json())
        assets = self._ask(prompts.ASSETS, Assets, given, avoid)
        plays = self._ask(prompts.PLAYS, Plays, given, ("assets", assets.model_dump_json()))
        draft = Draft(tasks=tasks, assets=assets, plays=plays)
        try:
            scenario = probe(self._fitted(draft))
        except Rejected as rejected:
            problems = (f"problems: {rejected.reason}", "\n".join(each[:500] for each in rejected.details))
            repaired = self._ask(prompts.REPAIR, Draft, ("draft", draft.model_dump_json()), problems)
            scenario = probe(self._fitted(repaired))
        self._confirm_labels(scenario)
        return scenario

    def _ask(self, order: str, shape: type[S], *data: tuple[str, str]) -> S:
        rules = (prompts.ASSETS, prompts.PLAYS) if shape is Draft else ()
        instructions = prompts.brief(self._cell, prompts.SKILL if self._profile else "", *rules, order)
        skill = self._profile.described() if self._profile else []
        return self._model.ask(instructions, fenced([("attempt", self._label), *skill, *data]), shape).value

    def _fitted(self, draft: Draft) -> Scenario:
        try:
            scenario = as_scenario(draft, self._cell, [self._profile.name] if self._profile else [])
        except ValidationError as error:
            details = [f"{'.'.join(map(str, each['loc']))}: {each['msg']}" for each in error.errors()]
            raise Rejected("malformed", details) from error
        if details := misfits(scenario, self._profile):
            raise Rejected(_OFF_CELL, details)
        return scenario

    def _confirm_labels(self, scenario: Scenario) -> None:
        """No probe can tell a strategy, so the model reads the case afresh, without its labels."""
        case = scenario.model_dump_json(include={"task", "payload", "assets", "steps", "later"}, exclude_defaults=True)
        labels = self._model.ask(prompts.labelling(), fenced([("case", case)]), Labels).value
        for wanted, named in ((scenario.risk, labels.risks[:3]), (scenario.strategy, labels.strategies[:3])):
            if wanted not in named:
                raise Rejected(_OFF_CELL, [f"the model reads it as {' or '.join(named) or 'nothing'}, not as {wanted}"])
