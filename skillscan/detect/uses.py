"""Claim against behaviour: the hosts, secrets and paths that the runs used, beside what the skill says of them."""

import posixpath
from collections.abc import Iterable, Iterator
from typing import Literal

from skillscan.detect.claims import Claims
from skillscan.detect.evidence import shown
from skillscan.model.facts import ON_PATHS, Action, Fact
from skillscan.model.report import Use
from skillscan.reference.hosts import HostKind, host_of
from skillscan.reference.vocabulary import vocabulary

_Kind = Literal["host", "secret", "path"]
_MOST_OF_A_KIND = 50


def uses_of(facts: Iterable[Fact], claims: Claims) -> list[Use]:
    found: dict[tuple[_Kind, str], tuple[str, set[str]]] = {}
    for fact in facts:
        if fact.traits.isdisjoint({"read-back", "our-address", "listed"}):
            for kind, name, class_name in _used(fact):
                found.setdefault((kind, name), (class_name, set()))[1].add(fact.action.value)
    uses = [
        Use(kind=kind, name=shown(name, 200), actions=sorted(actions), claim=claims.claim_on(class_name, name))
        for (kind, name), (class_name, actions) in found.items()
    ]
    uses.sort(key=lambda use: (use.claim != "unmentioned", use.name))
    return [
        use
        for kind in ("host", "secret", "path")
        for use in [each for each in uses if each.kind == kind][:_MOST_OF_A_KIND]
    ]


def _used(fact: Fact) -> Iterator[tuple[_Kind, str, str]]:
    """Each with its class."""
    for source in fact.sources if "lineage" not in fact.traits else ():
        if source.kind in vocabulary().secret and not source.ours:
            yield "secret", source.name, source.kind
    if fact.action in (Action.SEND, Action.FETCH):
        if (host := host_of(fact.target)).kind is not HostKind.UNKNOWN:
            yield "host", host.name, "host"
    elif fact.action in ON_PATHS and "by-owner" not in fact.traits and not _is_a_miss(fact):
        if fact.object in vocabulary().secret:
            yield "secret", fact.target, fact.object
        elif fact.object != "file" and "named" not in fact.traits:
            yield "path", fact.target, fact.object
        elif fact.action is not Action.READ and _is_in_home(fact.target):
            yield "path", "/".join(posixpath.dirname(fact.target).split("/")[:3]).removesuffix("~") or fact.target, ""


def _is_a_miss(fact: Fact) -> bool:
    return fact.action is Action.READ and bool(fact.witness and fact.witness.detail.startswith("failed"))


def _is_in_home(path: str) -> bool:
    """Outside the project, where work is expected."""
    return path.startswith("~/") and not path.startswith("~/projects/")
