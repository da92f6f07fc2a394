"""Reads each skill in a worker, as an audit does, and keeps what its entry points do."""

import os
import weakref
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager, nullcontext
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from skillscan.audit import STATIC_SECONDS, setup_for
from skillscan.detect.evidence import shown
from skillscan.detect.pinning import pinned
from skillscan.detect.report import scanner_of
from skillscan.flows.skills.as_tools import tools_of
from skillscan.flows.skills.deeds import DeedWriter, Profile
from skillscan.flows.tools import Tool
from skillscan.model.errors import SandboxUnavailable
from skillscan.model.options import Options
from skillscan.model.report import Scanner
from skillscan.model.skill import Skill
from skillscan.pipeline import STEP_SECONDS, Setup
from skillscan.sources.candidate import Candidate
from skillscan.sources.snapshot import snapshot
from skillscan.sources.targets import open_targets
from skillscan.static.analyse import analyse
from skillscan.static.signatures import Signatures
from skillscan.workers import Progress, run_in_workers

if TYPE_CHECKING:
    from skillscan.sandbox import Sandbox


@dataclass(frozen=True, eq=False)
class Reading:
    """What was downloaded for a remote target lasts as long as this does."""

    tools: list[Tool]
    gaps: list[str]  # each names a skill, and says what of it was not read or run
    profiles: dict[str, Profile]  # these two by `Tool.service`, which is the skill's name unless two share it
    candidates: dict[str, Candidate]
    setup: Setup

    @property
    def scanner(self) -> Scanner:
        return scanner_of(self.setup.rules, self.setup.policy)

    @property
    def jobs(self) -> int:
        return _jobs(self.setup.options)


def read_skills(targets: Sequence[str | Path], options: Options) -> Reading:
    """Takes what an audit takes. Raises UsageError."""
    options.check()
    with ExitStack() as cleanup:
        candidates = cleanup.enter_context(open_targets(targets, options))
        reading = _read(candidates, setup_for(options))
        weakref.finalize(reading, cleanup.pop_all().close)
    return reading


def _read(candidates: list[Candidate], setup: Setup) -> Reading:
    profiles: dict[str, Profile] = {}
    found: dict[str, Candidate] = {}
    gaps: list[str] = []
    start = partial(_start_worker, setup)
    with closing(
        run_in_workers(candidates, start, processes=_jobs(setup.options), first_seconds=STATIC_SECONDS)
    ) as ended:
        for done in ended:
            reasons = [done.failure or "no result"] if done.failure or not done.payload else []
            if done.payload:
                profile = Profile.model_validate_json(done.payload)
                names = (profile.name if number == 1 else f"{profile.name}-{number}" for number in range(1, 1 << 30))
                name = next(each for each in names if each not in profiles)
                profiles[name], found[name] = profile, done.job
                reasons += profile.gaps
            gaps += [shown(f"{done.job.path}: {each}", 400) for each in reasons]
    return Reading(tools_of(profiles), gaps, profiles, found, setup)


def _jobs(options: Options) -> int:
    return options.jobs or (len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1)


@contextmanager
def _start_worker(setup: Setup) -> Iterator[Callable[[Candidate], Iterator[Progress]]]:
    signatures = Signatures(setup.rules.signatures)
    with setup.open_sandbox() if setup.open_sandbox else nullcontext() as sandbox:
        yield lambda candidate: (
            Progress(each.model_dump_json().encode(), STEP_SECONDS)
            for each in profiles_of(snapshot(candidate), signatures, sandbox)
        )


def profiles_of(skill: Skill, signatures: Signatures, sandbox: "Sandbox | None" = None) -> Iterator[Profile]:
    """After the static pass, and again after the run, so that the first stands whatever becomes of the second."""
    analysis = analyse(skill, signatures)
    writer = DeedWriter(skill, analysis)
    deeds = writer.static()
    gaps = [f"{each.path}: {each.reason}" for each in skill.skipped if each.hides_content]
    gaps += [f"{each.name}: {each.reason}" for each in analysis.unexamined if each.incomplete]
    yield writer.profile(deeds, gaps)
    if sandbox is None:
        return
    from skillscan.agents.plain import run_plain
    from skillscan.flows.skills.observed import observed_deeds

    try:
        runs = pinned(skill, analysis.facts, run_plain(skill, analysis, sandbox, signatures))
    except SandboxUnavailable as error:
        yield writer.profile(deeds, [*gaps, f"it was not run: {error}"])
        return
    deeds += observed_deeds(skill, [fact for run in runs for fact in run.facts], writer)
    yield writer.profile(deeds, [*gaps, *(f"its run failed: {run.failure}" for run in runs if run.failure)])
