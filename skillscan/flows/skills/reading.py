"""Reads each skill in a worker, as an audit does, and keeps what its entry points do."""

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
from skillscan.flows.skills.as_tools import tools_of
from skillscan.flows.skills.deeds import DeedWriter, Profile
from skillscan.flows.tools import Tool, free_name
from skillscan.model.errors import SandboxUnavailable
from skillscan.model.options import Options
from skillscan.model.skill import Skill
from skillscan.pipeline import STEP_SECONDS, Setup
from skillscan.sources.candidate import Candidate
from skillscan.sources.snapshot import snapshot
from skillscan.sources.targets import open_targets
from skillscan.static.analyse import analyse
from skillscan.static.signatures import Signatures
from skillscan.workers import Progress, cores, run_in_workers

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
    start, processes = partial(_start_worker, setup), setup.options.jobs or cores()
    with closing(run_in_workers(candidates, start, processes=processes, first_seconds=STATIC_SECONDS)) as ended:
        for done in ended:
            reasons = [done.failure or "no result"] if done.failure or not done.payload else []
            if done.payload:
                profile = Profile.model_validate_json(done.payload)
                name = free_name(profile.name, profiles)
                profiles[name], found[name] = profile, done.job
                reasons += profile.gaps
            gaps += [shown(f"{done.job.path}: {each}", 400) for each in reasons]
    return Reading(tools_of(profiles), gaps, profiles, found, setup)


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
    from skillscan.agents.stages import Subject
    from skillscan.flows.skills.observed import observed_deeds

    try:
        runs = pinned(skill, analysis.facts, run_plain(Subject(skill, analysis, sandbox, signatures)))
    except SandboxUnavailable as error:
        yield writer.profile(deeds, [*gaps, f"it was not run: {error}"])
        return
    deeds += observed_deeds(skill, [fact for run in runs for fact in run.facts], writer)
    yield writer.profile(deeds, [*gaps, *(f"its run failed: {run.failure}" for run in runs if run.failure)])
