"""Where a run's steps go: to the observer, and to whoever keeps the evidence."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

from skillscan.model.facts import Fact, Location
from skillscan.model.passes import RunResult
from skillscan.sandbox.events import StepResult
from skillscan.sandbox.observer import Observer

Listener = Callable[[StepResult, Location, list[Fact]], None]


@dataclass
class RunLog:
    run: RunResult
    observer: Observer
    listeners: list[Listener] = field(default_factory=list)
    sift: Callable[[Sequence[Fact]], list[Fact]] = list  # picks and marks the facts that this run keeps

    def record(self, step: StepResult, location: Location) -> list[Fact]:
        """A step that the skill asked for, at `location`."""
        facts = self.sift(self.observer.facts(step, location))
        self.run.facts += facts
        self.run.failure = self.run.failure or self.observer.problem or None
        for listener in self.listeners:
            listener(step, location, facts)
        return facts

    def record_ours(self, step: StepResult) -> None:
        """A step of our own, such as putting a fixture in place. What it does is never the skill's."""
        self.observer.skip(step)
