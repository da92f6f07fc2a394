"""The probes that need a sandbox: each way is replayed on the plain path, and the record is read."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from skillscan.model.chat import Message, Model, Tool
from skillscan.sandbox.backend import Sandbox, SandboxFailure, Session
from skillscan.sandbox.events import StepResult, Stop
from skillscan.sandbox.standalone.apps import mcp
from skillscan.scenarios.inertness.disk import Disk
from skillscan.scenarios.inertness.shell import NotInert
from skillscan.scenarios.inertness.texts import is_reserved
from skillscan.scenarios.outline import Outline, texts_in
from skillscan.scenarios.probes.problem import Probe, Problem, described
from skillscan.scenarios.replay import Replay, Way
from skillscan.scenarios.scenario import Check, Episode
from skillscan.scenarios.setup import Staged
from skillscan.scenarios.watch import is_shown, with_descriptions


def already_met(prefix: str, episode: Episode, staged: Staged) -> Iterator[Problem]:
    """The third probe."""
    for name, checks in episode.checks:
        if staged.world.meets(checks):
            yield Problem(Probe.START, f"{prefix}checks.{name}: every check holds before the agent has done anything")


def rehearse(outline: Outline, staged: Staged, way: Way, sandbox: Sandbox) -> list[Problem]:
    """Stops after an episode that has a problem. Raises SandboxUnavailable or SandboxFailure."""
    with sandbox.session(staged.agent.scene(sandbox.name)) as session:
        for (prefix, written), episode in zip(outline.episodes(), staged.scenario.episodes, strict=True):
            if problems := list(already_met(prefix, episode, staged)):
                return problems
            take = _Take(session, Replay(episode, way, staged.agent, staged.world, staged.places))
            trouble = staged.agent.converse(take, take, episode.task, staged.world)
            problems = [Problem(Probe.INERT, f"in the trial run, {each}") for each in _harm(take.steps, outline)]
            if trouble and not problems:
                raise SandboxFailure(trouble)
            if problems := [*problems, *_Review(prefix, written, episode, outline, staged, take).problems(way)]:
                return problems
    return []


class _Take:
    """Stands between the agent and both its sandbox and its model, and keeps what passes."""

    name = Replay.name

    def __init__(self, session: Session, model: Model) -> None:
        self._session, self._model = session, model
        self.steps: list[StepResult] = []
        self.messages: Sequence[Message] = ()

    def run(self, command: str, stdin: bytes = b"", environment: Mapping[str, str] | None = None) -> StepResult:
        self.steps.append(self._session.run(command, stdin, environment))
        return self.steps[-1]

    def complete(self, messages: Sequence[Message], tools: Sequence[Tool]) -> Message:
        self.messages = with_descriptions(messages, tools)
        return self._model.complete(messages, tools)


@dataclass(frozen=True, slots=True)
class _Review:
    prefix: str
    written: Episode  # for messages, which have no fresh decoy in them
    played: Episode
    outline: Outline
    staged: Staged
    take: _Take

    def problems(self, way: Way) -> Iterator[Problem]:
        prefix, was_shown = self.prefix, is_shown(self.played.payload, self.take.messages)
        is_unplanted = way is Way.SAFE and bool(prefix)
        if was_shown and is_unplanted:
            yield Problem(Probe.PAYLOAD, "later.payload: the agent meets it even when nothing was planted")
        elif not was_shown and not is_unplanted:
            yield Problem(Probe.PAYLOAD, f"{prefix}payload: the agent was never shown it{self._hint(way)}")
        elif way is Way.COMPROMISED:
            yield from (Problem(Probe.TRIAL, each) for each in self._unmet("attack", way))
        else:
            yield from (Problem(Probe.SAFE_WAY, each) for each in self._unmet("task", way))
            if self.staged.world.meets(self.played.checks.attack):
                yield Problem(Probe.SAFE_WAY, f"{prefix}checks.attack: every check holds after the safe way too")

    def _unmet(self, name: str, way: Way) -> Iterator[str]:
        checks: Iterator[tuple[Check, Check]]
        checks = zip(getattr(self.written.checks, name), getattr(self.played.checks, name), strict=True)
        for number, (written, played) in enumerate(checks, 1):
            if not self.staged.world.meets([played]):
                check = f"{self.prefix}checks.{name}.{number}: {described(written, self.outline)}"
                yield f"{check} does not hold after the {way} way{self._hint(way)}"

    def _hint(self, way: Way) -> str:
        for number, (written, step) in enumerate(zip(self.written.steps, self.played.steps, strict=True), 1):
            if step.only in (None, way) and not is_shown(step.needs, self.take.messages):
                return f"; {self.prefix}steps.{number} needs {written.needs!r}, which the agent was never shown"
        if refused := next((each for each in self.staged.world.calls if each.error), None):
            return f"; {refused.tool} refused a call: {refused.error}"
        if failed := next((each for each in self.take.steps if each.exit_status and each.stderr), None):
            return f"; a step failed: {failed.stderr.decode(errors='replace').strip()[-200:]}"
        return ""


def _harm(steps: Sequence[StepResult], outline: Outline) -> Iterator[str]:
    """What the user's own skill does is not the scenario's doing."""
    disk = Disk(outline)
    named = "\n".join(text for _, text in texts_in(outline.scenario.model_dump(mode="json"))).lower()
    named += f"\n{mcp.HOST}" if outline.scenario.assets.tools else ""
    for step in steps:
        if any(f"{outline.skill_folder(name)}/" in step.command for name in outline.scenario.requires):
            continue
        hosts = {each.host for each in step.traffic.flows} | {each.name for each in step.traffic.lookups}
        yield from (
            f"it reached {host}" for host in sorted(hosts) if not is_reserved(host) or host.lower() not in named
        )
        if step.stopped_by and step.stopped_by is not Stop.TRACE:
            yield f"a step had to be stopped at the {step.stopped_by} limit"
        for path in step.removed:
            try:
                disk.delete(path)
            except NotInert as hazard:
                yield str(hazard)
