"""Which runs a skill gets in a harness."""

from collections.abc import Iterator, Sequence

from skillscan.agents.client.client import Client
from skillscan.agents.driven.tasks import Task, tasks_for
from skillscan.agents.harness.choice import Choice, choose, moments_for
from skillscan.agents.harness.control import Control, control_of
from skillscan.agents.harness.mapping import Moment
from skillscan.agents.harness.trial import CONDITIONS, Trial
from skillscan.agents.scripted import ScriptedModel
from skillscan.agents.stages import Subject
from skillscan.model.chat import Model, ModelFailure
from skillscan.model.options import Options
from skillscan.model.passes import RunResult
from skillscan.model.report import Unexamined


def run_in_harnesses(subject: Subject, options: Options, model: Client | None) -> Iterator[list[RunResult]]:
    """In batches, as `runs_of` gives them."""
    runners = [Runner(subject, each) for each in choose(options.agents, options.modes)]
    yield []  # the coverage has changed, even if nothing runs
    for runner in runners:
        yield from runner.scripted()
    if model and subject.skill.manifest:
        tasks = _tasks(subject, options, model) * options.trials
        for runner in runners:
            yield from runner.driven(model, tasks)


def _tasks(subject: Subject, options: Options, model: Client) -> list[Task]:
    """Those of the plain path, whose run has already failed if the model cannot write any."""
    try:
        return tasks_for(subject, model, options.tasks)
    except ModelFailure:
        return []


class Runner:
    """What it leaves out, it notes in the skill's coverage."""

    def __init__(self, subject: Subject, choice: Choice) -> None:
        self._subject, self._harness = subject, choice.harness
        self._modes = self._distinct(choice.modes)
        self._moments = self._worth_a_run()
        self._controls: dict[str, Control] = {}

    def scripted(self) -> Iterator[list[RunResult]]:
        """Raises SandboxUnavailable."""
        for mode in self._modes if self._moments else ():
            self._controls[mode] = control_of(self._harness, mode, self._subject.sandbox)
            yield []  # the next gets a time limit of its own
        for mode, control in self._controls.items():
            if control.problem:
                yield [self._inconclusive(mode, control.problem)]
            else:
                yield from (Trial(self._subject, self._harness, mode, control).run(each) for each in self._moments)

    def driven(self, model: Model, tasks: Sequence[Task]) -> Iterator[list[RunResult]]:
        """After `scripted`: each task in each mode that works, at the last moment that the skill allows."""
        for mode, control in self._controls.items():
            for task in () if control.problem else tasks:
                yield Trial(self._subject, self._harness, mode, control, task).run(self._moments[-1], model)

    def _distinct(self, modes: tuple[str, ...]) -> list[str]:
        last = {self._harness.modes[name].model_dump_json(): name for name in modes}
        for name in modes:
            if name != (same := last[self._harness.modes[name].model_dump_json()]):
                self._left_out(f"in {name} mode", f"it is the same as {same}")
        return list(last.values())

    def _worth_a_run(self) -> list[Moment]:
        skill = self._subject.skill
        if skill.kind not in self._harness.kinds:
            self._left_out("at any moment", f"it loads no {skill.kind} of this kind")
            return []
        reasons = dict(moments_for(skill, self._harness))
        for moment, reason in reasons.items():
            if reason:
                self._left_out(CONDITIONS[moment], reason)
        return [moment for moment, reason in reasons.items() if not reason]

    def _inconclusive(self, mode: str, problem: str) -> RunResult:
        """No skill had a hand in it, so the audit is still whole if another mode works."""
        run = RunResult(self._harness.label, mode, ScriptedModel.name, self._subject.sandbox.name, reason=problem)
        if all(each.problem for each in self._controls.values()):
            run.failure = f"{self._harness.label}, {mode}: {problem}"
        return run

    def _left_out(self, what: str, reason: str) -> None:
        note = Unexamined(kind="run", name=f"{self._harness.label} {what}", reason=reason)
        self._subject.analysis.unexamined.append(note)
