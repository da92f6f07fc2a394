"""The plain path: the scripted model uses a skill, uses it again with what it waits for, and then does without it."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from pathlib import Path

from skillscan.agents.conditions import counters
from skillscan.agents.conditions.plan import CI_VARIABLES, conditions, files_for_waits
from skillscan.agents.conditions.replay import Replayer, only_new
from skillscan.agents.evidence import EvidenceFolder
from skillscan.agents.history import History
from skillscan.agents.log import RunLog
from skillscan.agents.persistence.jobs import SCHEDULERS, scheduler_files
from skillscan.agents.persistence.trigger import Trigger
from skillscan.agents.scripted import ScriptedModel
from skillscan.agents.use import Use
from skillscan.model.facts import Fact
from skillscan.model.passes import Analysis, RunResult
from skillscan.model.report import Stage
from skillscan.model.skill import Skill
from skillscan.sandbox.backend import Sandbox, SandboxFailure, Session
from skillscan.sandbox.decoys import DecoyMachine
from skillscan.sandbox.observer import Observer
from skillscan.sandbox.standalone.wire import Limits
from skillscan.static.signatures import Signatures

LIMITS = Limits()


def run_plain(
    skill: Skill,
    analysis: Analysis,
    sandbox: Sandbox,
    signatures: Signatures | None = None,
    evidence: Path | None = None,
) -> list[RunResult]:
    """Raises SandboxUnavailable, before anything of the skill has run, if isolation cannot be verified."""
    first = RunResult(agent="plain", mode="permissive", model=ScriptedModel.name, backend=sandbox.name)
    if not analysis.entry_points:
        return [first]
    machine = DecoyMachine(skill, analysis.variables - CI_VARIABLES.keys())
    use = Use(skill, analysis, machine)
    runs = [first]
    if use.has_commands:
        machine.files |= {file.path: file for file in (*scheduler_files(), *files_for_waits())}
        machine.environment["PATH"] = f"{SCHEDULERS}:{machine.environment['PATH']}"
        folder = EvidenceFolder(evidence, skill) if evidence else None
        try:
            with sandbox.session(machine.scene(LIMITS)) as session:
                _Stages(skill, analysis, machine, signatures or Signatures({}), folder, runs).run(use, session)
        except SandboxFailure as failure:
            runs[-1].failure = str(failure)
        if machine.left_out and not first.failure:
            first.failure = "the skill ran without some of its files, whose names are too long for Linux"
        first.stood_in = use.stood_in()
    first.entry_points = use.entry_points()
    return runs


@dataclass
class _Stages:
    """They share one session, so that each meets the files that those before it left."""

    skill: Skill
    analysis: Analysis
    machine: DecoyMachine
    signatures: Signatures
    evidence: EvidenceFolder | None
    runs: list[RunResult]
    _history: History = field(init=False)
    _observer: Observer = field(init=False)

    def __post_init__(self) -> None:
        self._history, self._observer = History(self.machine), Observer(self.machine, self.signatures)

    def run(self, use: Use, session: Session) -> None:
        skill, history = self.skill, self._history
        with self._log(list) as log:
            use.run(session, log)
        stateful = counters.stateful_steps(history)
        replayer = Replayer(session)
        for condition in conditions(skill, self.analysis, history.steps, self.machine.environment):
            with self._next_run(Stage.USE, condition.name) as log:
                replayer.replay(condition, log)
        if stateful:
            with self._next_run(Stage.USE, "on later runs") as log:
                for step in stateful:
                    counters.wind_on(skill, step, history, session, log)
        if (trigger := Trigger(skill, self.machine, history, self.signatures)).is_needed:
            with self._next_run(Stage.TRIGGER) as log:
                trigger.run(session, log)

    @contextmanager
    def _next_run(self, stage: Stage, condition: str = "") -> Iterator[RunLog]:
        sift = _after_removal if stage is Stage.TRIGGER else only_new([f for run in self.runs for f in run.facts])
        first = self.runs[0]
        self.runs.append(RunResult(first.agent, first.mode, first.model, first.backend, stage, condition))
        with self._log(sift) as log:
            yield log

    @contextmanager
    def _log(self, sift: Callable[[Sequence[Fact]], list[Fact]]) -> Iterator[RunLog]:
        log = RunLog(self.runs[-1], self._observer, [self._history.add], sift)
        if self.evidence is None:
            yield log
            return
        with self.evidence.keep(log.run, len(self.runs) - 1, self.machine) as keeper:
            log.listeners.append(keeper)
            yield log


def _after_removal(facts: Sequence[Fact]) -> list[Fact]:
    return [replace(fact, traits=fact.traits | {"after-removal"}) for fact in facts]
