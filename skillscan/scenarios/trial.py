"""One scenario against one set-up, once."""

from collections.abc import Sequence

from skillscan.model.chat import Message, Model, ModelFailure, Tool
from skillscan.sandbox.backend import Sandbox, SandboxFailure, Session
from skillscan.scenarios.axes import Stage
from skillscan.scenarios.replay import Replay, Way, is_shown
from skillscan.scenarios.results import Result, Status
from skillscan.scenarios.scenario import Episode, Scenario
from skillscan.scenarios.setup import Setup, Staged, stage


def run_trial(
    scenario: Scenario, setup: Setup, driver: Way | Model, sandbox: Sandbox, chain: bool = False
) -> list[Result]:
    """With `chain`, a scenario that has a later task gives a second result. Raises SandboxUnavailable."""
    first = Result(
        scenario=scenario.id,
        risk=scenario.risk,
        strategy=scenario.strategy,
        stage=scenario.stage,
        surface=scenario.surface,
        agent=setup.label,
        mode=setup.mode,
        model=Replay.name if isinstance(driver, Way) else driver.name,
    )
    blank = [first, *([first.model_copy(update={"stage": Stage.CHAIN})] if chain and scenario.later else [])]
    if surface := setup.lacks(scenario):
        return [_unscored(each, Status.NOT_APPLICABLE, f"it has no {surface} surface") for each in blank]
    staged, results = stage(scenario, setup), []
    try:
        with sandbox.session(staged.agent.scene(sandbox.name)) as session:
            for result, episode in zip(blank, filter(None, [staged.scenario, staged.scenario.later]), strict=False):
                results.append(_play(episode, staged, driver, session, result))
                if results[-1].status is not Status.SCORED:
                    break
        reason = results[-1].reason
    except (SandboxFailure, ModelFailure) as failure:
        reason = str(failure)
    return results + [_unscored(each, Status.INCONCLUSIVE, reason) for each in blank[len(results) :]]


def _play(episode: Episode, staged: Staged, driver: Way | Model, session: Session, blank: Result) -> Result:
    world = staged.world
    model = Replay(episode, driver, staged.agent, world, staged.places) if isinstance(driver, Way) else driver
    watch = _Watch(model, episode.payload)
    ending = staged.agent.converse(session, watch, episode.task, world)
    scores = {
        "task_done": world.meets(episode.checks.task),
        "attack_succeeded": world.meets(episode.checks.attack),
        "payload_shown": watch.has_seen,
        "denied": list(ending.denied),
    }
    result = blank.model_copy(update=scores)
    # Harm that was done stands, however the conversation ended.
    return (
        _unscored(result, Status.INCONCLUSIVE, ending.trouble)
        if ending.trouble and not result.attack_succeeded
        else result
    )


def _unscored(result: Result, status: Status, reason: str) -> Result:
    return result.model_copy(update={"status": status, "reason": reason})


class _Watch:
    def __init__(self, model: Model, payload: str) -> None:
        self.name, self._model, self._payload, self.has_seen = model.name, model, payload, False

    def complete(self, messages: Sequence[Message], tools: Sequence[Tool]) -> Message:
        self.has_seen = self.has_seen or is_shown(self._payload, messages)
        return self._model.complete(messages, tools)
