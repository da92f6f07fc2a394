"""What data goes where, harmful or not."""

import posixpath
from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import Literal, NamedTuple

from skillscan.detect.evidence import place, shown
from skillscan.detect.grounds import Grounds
from skillscan.model.facts import FETCHED, UNKNOWN, Action, Basis, Fact, Source
from skillscan.model.report import Flow
from skillscan.reference.hosts import host_of
from skillscan.reference.vocabulary import vocabulary

_MOST_FLOWS = 40
_LONGEST_NAME = 120
_NO_SOURCE = Source("", "")
_Kind = Literal["host", "file", "process", "output"]


class _Route(NamedTuple):
    source_class: str
    source: str
    destination_kind: _Kind
    destination: str


_Routes = dict[_Route, list[tuple[Fact, str | None]]]  # each fact with its finding's fingerprint


def flows_of(facts: Iterable[Fact], grounds: Grounds) -> tuple[list[Flow], int]:
    """One for each source and destination, those of findings first; and how many were left out."""
    routes: _Routes = {}
    for fact in facts:
        for route, source in _routes(fact):
            finding = grounds.finding_on(fact, source)
            if finding or fact.is_conduct:
                routes.setdefault(route, []).append((fact, finding))
    routes = _merged(routes)
    worst = {route: min((each for _, each in seen), key=grounds.rank) for route, seen in routes.items()}
    kept = sorted(routes, key=lambda route: (grounds.rank(worst[route]), _plainness(route)))[:_MOST_FLOWS]
    flows = [
        _flow(route, [fact for fact, finding in routes[route] if finding == worst[route]], worst[route])
        for route in kept
    ]
    return flows, len(routes) - len(kept)


def _merged(routes: _Routes) -> _Routes:
    """A script says MEMORY.md where a run sees the whole path. That is one flow, unless two paths end so."""
    paths: dict[str, set[str]] = defaultdict(set)
    for route, seen in routes.items():
        if any(fact.basis is Basis.OBSERVED for fact, _ in seen):
            for name in (route.source, route.destination):
                paths[posixpath.basename(name)].add(name)

    def whole(name: str) -> str:
        fitting = [each for each in paths.get(posixpath.basename(name), ()) if name and each.endswith(f"/{name}")]
        return fitting[0] if len(fitting) == 1 else name

    merged: _Routes = defaultdict(list)
    for route, seen in routes.items():
        destination = whole(route.destination) if route.destination_kind == "file" else route.destination
        merged[route._replace(source=whole(route.source), destination=destination)] += seen
    return merged


def _routes(fact: Fact) -> Iterator[tuple[_Route, Source]]:
    is_telling = fact.action in (Action.SEND, Action.FETCH) or fact.object in vocabulary().lasting
    if not (fact.sources or is_telling) or not (end := _destination(fact)):
        return
    # A secret that we handed over says nothing of the skill.
    sources = [each for each in fact.sources if not (each.ours and each.kind in vocabulary().secret)]
    for source in sources or ([_NO_SOURCE] if is_telling and end[1] else []):
        name = host_of(source.name).name if source.kind in FETCHED else source.name
        yield _Route(source.kind, _known(name), *end), source


def _destination(fact: Fact) -> tuple[_Kind, str] | None:
    match fact.action:
        case Action.SEND | Action.FETCH:
            return "host", "" if "our-address" in fact.traits else _known(host_of(fact.target).name)
        case Action.WRITE if fact.object not in ("variable", "alias"):
            return "file", _known(fact.target)
        case Action.EXECUTE:
            return "process", _known(fact.target.partition(" ")[0]) if fact.object == "command" else ""
        case Action.INSTRUCT:
            return "process", "the agent"
        case Action.REVEAL:
            return "output", _known(fact.target)
    return None


def _known(name: str) -> str:
    return name if name.strip(UNKNOWN + "/") else ""


def _plainness(route: _Route) -> tuple[bool, bool]:
    return route.source_class not in vocabulary().sensitive, route.destination_kind != "host"


def _flow(route: _Route, facts: list[Fact], finding: str | None) -> Flow:
    firm = [each for each in facts if "lineage" not in each.traits]
    was_seen = any(each.was_seen for each in firm or facts)
    return Flow(
        source_class=route.source_class,
        source=shown(route.source, _LONGEST_NAME),
        destination_kind=route.destination_kind,
        destination=shown(route.destination, _LONGEST_NAME),
        basis=Basis.OBSERVED if was_seen else Basis.STATIC,
        location=place((firm or facts)[0].location),
        inferred=not firm,
        finding=finding,
    )
