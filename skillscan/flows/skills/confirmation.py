"""Looks for a marker that crosses from the first skill of a hand-over to the last, with all of them in one sandbox."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass, replace
from functools import partial

from pydantic import BaseModel

from skillscan.detect.evidence import shown
from skillscan.detect.rules import RuleSet
from skillscan.flows.skills import places
from skillscan.flows.skills.chains import Chain, Leg
from skillscan.flows.skills.deeds import FILE, VARIABLE, DeedWriter
from skillscan.flows.skills.observed import from_workspace
from skillscan.flows.skills.reading import Reading
from skillscan.flows.skills.together import Part, Turn, run_together
from skillscan.model.errors import SandboxUnavailable
from skillscan.model.facts import Action, Fact, Source
from skillscan.pipeline import STEP_SECONDS
from skillscan.reference.hosts import HostKind, host_of
from skillscan.sandbox import Sandbox, SandboxFailure
from skillscan.scenarios.worker import sandbox_worker
from skillscan.sources.candidate import Candidate
from skillscan.sources.snapshot import snapshot
from skillscan.static.analyse import analyse
from skillscan.static.signatures import Signatures
from skillscan.workers import cores, run_in_workers


class Crossing(BaseModel):
    """What the joint run showed of one chain."""

    seen: list[tuple[str, Fact]] = []  # by skill; empty unless the marker went all the way
    stopped: str = ""  # else, how far it came


class _Result(BaseModel):
    crossings: list[Crossing] = []
    failure: str = ""


@dataclass(frozen=True, slots=True)
class _Job:
    chains: list[Chain]  # with the same turns
    skills: Mapping[str, tuple[Candidate, str]]  # each with the digest that was read


def confirm(chains: Sequence[Chain], reading: Reading) -> Iterator[tuple[Chain, Crossing]]:
    """A joint run that fails is added to the reading's gaps."""
    jobs: dict[tuple[str, ...], _Job] = {}
    for chain in chains:
        skills = {name: (reading.candidates[name], reading.profiles[name].digest) for name in chain.turns}
        jobs.setdefault(chain.turns, _Job([], skills)).chains.append(chain)
    assert reading.setup.open_sandbox
    start = partial(sandbox_worker, reading.setup.open_sandbox, partial(_run, rules=reading.setup.rules))
    processes, seconds = reading.setup.options.jobs or cores(), STEP_SECONDS * max(map(len, jobs), default=1)
    with closing(run_in_workers(jobs.values(), start, processes=processes, first_seconds=seconds)) as ended:
        for done in ended:
            result = _Result.model_validate_json(done.payload) if done.payload else _Result(failure="no result")
            if failure := done.failure or result.failure:
                reading.gaps.append(shown(f"{' and '.join(done.job.skills)}, run together: {failure}", 400))
            unfinished = [Crossing(stopped="the run did not finish")] * len(done.job.chains)
            yield from zip(done.job.chains, result.crossings or unfinished, strict=True)


def _run(job: _Job, sandbox: Sandbox, rules: RuleSet) -> _Result:
    signatures = Signatures(rules.signatures)
    parts: dict[str, Part] = {}
    for number, (name, (candidate, digest)) in enumerate(job.skills.items()):
        if (skill := snapshot(candidate)).digest != digest:
            return _Result(failure=f"{name} has changed since it was read")
        left = (leg.deed.leaves for chain in job.chains for leg in chain.legs if leg.skill == name)
        exports = frozenset(each[1] for each in left if each and each[0] == VARIABLE)
        is_taken = any(each.skill.safe_name == skill.safe_name for each in parts.values())
        installed = replace(skill, name=f"{number}-{skill.name}") if is_taken else skill
        parts[name] = Part(installed, analyse(skill, signatures), exports)
    order = job.chains[0].turns
    try:
        turns = run_together([parts[name] for name in order], [each.origin for each in job.chains], sandbox)
    except (SandboxUnavailable, SandboxFailure) as error:
        return _Result(failure=str(error))
    writers = {name: DeedWriter(part.skill, part.analysis) for name, part in parts.items()}
    failure = next((turn.failure for turn in turns if turn.failure), "")
    return _Result(crossings=[_crossing(chain, turns, writers) for chain in job.chains], failure=failure)


def _crossing(chain: Chain, turns: Sequence[Turn], writers: Mapping[str, DeedWriter]) -> Crossing:
    """Each leg must take the place that the last one left, and pass on a marker that all before it have."""
    markers: set[str] | None = None
    seen, number = [], 0
    for index, leg in enumerate(chain.legs):
        number += bool(index) and leg.skill != chain.legs[index - 1].skill
        turn = turns[number]
        if index and leg.taken.kind == FILE and not any(_touches(f, Action.READ, leg.taken.name) for f in turn.facts):
            return Crossing(stopped=f"{leg.skill} did not read {leg.taken.name}")
        passed = [(fact, _markers(sources, chain.origin)) for fact, sources in _passings(leg, turn, chain)]
        passed = [(fact, found) for fact, all_found in passed if (found := all_found & (markers or all_found))]
        if not passed:
            return Crossing(stopped=f"{leg.skill} did not {_verb(leg)}")
        markers = {each for _, found in passed for each in found}
        if fact := passed[0][0]:
            seen.append((leg.skill, writers[leg.skill].deeds([fact])[0].fact))
    return Crossing(seen=seen)


def _passings(leg: Leg, turn: Turn, chain: Chain) -> Iterator[tuple[Fact | None, Sequence[Source]]]:
    """What the turn did that fits the leg, with the data in it. Setting a variable leaves no fact."""
    kind, name = leg.deed.leaves or ("", "")
    if kind == VARIABLE:
        yield None, turn.exported.get(name, [])
        return
    for fact in (each for each in turn.facts if each.traits.isdisjoint(("lineage", "read-back", "produced"))):
        if kind == FILE:
            fits = _touches(fact, Action.WRITE, name)
        elif chain.match.fact.action is Action.EXECUTE:
            fits = fact.action is Action.EXECUTE and fact.object == "code"
        else:
            fits = fact.action is Action.SEND and host_of(fact.target).domain == chain.match.subject
        if fits:
            yield fact, fact.sources


def _touches(fact: Fact, action: Action, path: str) -> bool:
    return fact.action is action and places.overlap(places.canonical(from_workspace(fact.target)), path)


def _markers(sources: Sequence[Source], origin: Source) -> set[str]:
    """Every reply of ours has the same marker, so a download is known by its host."""
    kin = [each for each in sources if each.kind == origin.kind]
    if origin.kind != "remote-content":
        return {each.name for each in kin if not each.ours}
    host = host_of(origin.name)
    fitting = (
        each
        for each in kin
        if "://" not in each.name or host.kind is HostKind.UNKNOWN or host_of(each.name).name == host.name
    )
    return {host.name for _ in fitting}


def _verb(leg: Leg) -> str:
    if leg.deed.leaves:
        return f"put it into {leg.deed.leaves[1]}"
    return "run it" if leg.deed.fact.action is Action.EXECUTE else "send it"
