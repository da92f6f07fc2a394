"""What a skill's run on its own shows of the files that it shares."""

import posixpath
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace

from skillscan.flows.skills.deeds import FILE, Deed, DeedWriter
from skillscan.model.facts import ON_PATHS, UNKNOWN, Action, Fact, Source
from skillscan.model.skill import Skill
from skillscan.sandbox.decoys import workspace

_RUNS_FILE = re.compile(r"(?:(?:\S*/)?(?:(?:ba|da|z)?sh|python[\d.]*|node|ruby|perl) )?((?:~|/tmp|/var/tmp)/\S+)")
_MOST_READS = 10  # a step that reads more is searching, not taking a hand-over


def from_workspace(path: str) -> str:
    """A run spells out the workspace, where code leaves it unsaid."""
    return path.removeprefix(f"{workspace()}/")


def observed_deeds(skill: Skill, facts: Sequence[Fact], writer: DeedWriter) -> list[Deed]:
    text = "\n".join(file.text or "" for file in skill.files)

    def respelled(fact: Fact) -> Fact:
        if fact.action not in ON_PATHS:
            return fact
        is_own = not fact.target.startswith(("/", "~"))
        is_supplied = "named" in fact.traits and posixpath.basename(fact.target) not in text
        return replace(fact, target=UNKNOWN if is_own or is_supplied else from_workspace(fact.target))

    seen = [respelled(each) for each in facts if "our-address" not in each.traits]
    acts = [each for each in seen if _is_the_skills_own_doing(each)]
    return [*writer.deeds(acts), *writer.deeds(list(_guesses(seen)), is_guess=True)]


def _is_the_skills_own_doing(fact: Fact) -> bool:
    """What it deletes, and which of its limits it meets, may depend on what we filled in."""
    if fact.action in (Action.DELETE, Action.EXHAUST):
        return False
    if fact.action is Action.SEND and fact.sources and all(each.is_login for each in fact.sources):
        return False  # the static pass knows whether such a request has a body
    return fact.target != UNKNOWN or fact.object == "code"


def _guesses(facts: Sequence[Fact]) -> Iterator[Fact]:
    """The other skill's file is missing, or is a stand-in of ours, so only a joint run can show where its data goes."""
    reads: dict[str, list[Source]] = defaultdict(list)
    for fact in facts:
        if fact.witness and fact.action is Action.READ and fact.object == FILE and fact.target != UNKNOWN:
            reads[fact.witness.step].append(Source(FILE, fact.target, fact.location))
    for fact in facts:
        read = reads[fact.witness.step] if fact.witness else []
        if fact.action is Action.EXECUTE and (run := _RUNS_FILE.match(fact.target)):
            yield replace(fact, object="code", target=UNKNOWN, sources=(Source(FILE, run[1], fact.location),))
        elif fact.action in (Action.SEND, Action.WRITE) and fact.target != UNKNOWN and 0 < len(read) <= _MOST_READS:
            yield replace(fact, sources=tuple(read))
