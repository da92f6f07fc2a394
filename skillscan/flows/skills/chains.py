"""Follows secret, private and downloaded data from the skill that writes it to the one that sends or runs it."""

from collections import defaultdict, deque
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from itertools import groupby
from typing import NamedTuple

from skillscan.detect.matching import Match
from skillscan.flows.skills import places
from skillscan.flows.skills.deeds import ARGUMENT, FILE, VARIABLE, Deed, Profile
from skillscan.flows.skills.rules import match_of
from skillscan.model.facts import Action, Basis, Source
from skillscan.reference.credentials import rightful_domains
from skillscan.reference.hosts import host_of

_LONGEST = 6  # legs
_USES = (Action.WRITE, Action.SEND, Action.FETCH, Action.EXECUTE)


class Leg(NamedTuple):
    """What one entry point does with the data."""

    skill: str
    deed: Deed
    taken: Source  # where it gets the data
    is_guess: bool = False  # it counts only if a marker crosses


@dataclass(frozen=True, slots=True)
class Chain:
    legs: tuple[Leg, ...]
    match: Match

    @property
    def origin(self) -> Source:
        return self.legs[0].taken

    @property
    def turns(self) -> tuple[str, ...]:
        """The skills, in the order in which they must run."""
        return tuple(skill for skill, _ in groupby(leg.skill for leg in self.legs))

    @property
    def is_guess(self) -> bool:
        return any(leg.is_guess for leg in self.legs)


def chains_of(profiles: Mapping[str, Profile]) -> list[Chain]:
    takers = _Takers(profiles)
    return [
        chain
        for skill, profile in profiles.items()
        for deed in profile.deeds
        if deed.leaves and not deed.is_example
        for source in deed.fact.sources
        if source.kind not in (FILE, VARIABLE, ARGUMENT)
        for legs in takers.ways_from(Leg(skill, deed, source))
        if (chain := _as_chain(legs, profiles))
    ]


class _Takers:
    def __init__(self, profiles: Mapping[str, Profile]) -> None:
        self._variables: dict[str, list[Leg]] = defaultdict(list)
        files = []
        for skill, profile in profiles.items():
            written = {deed.leaves for deed in profile.deeds}
            for deed in (each for each in profile.deeds if each.fact.action in _USES and not each.is_example):
                for source in deed.fact.sources:
                    # A skill that writes the file too may be reading back its own.
                    leg = Leg(skill, deed, source, deed.is_guess or (source.kind, source.name) in written)
                    if source.kind == FILE:
                        files.append((source.name, leg))
                    elif source.kind == VARIABLE:
                        self._variables[source.name].append(leg)
        self._files = places.Index(files)

    def ways_from(self, first: Leg) -> Iterator[tuple[Leg, ...]]:
        """The shortest way to each act that is not itself a write."""
        waiting = deque[tuple[Leg, ...]]([(first,)])
        seen: set[tuple[int, bool]] = set()
        while waiting:
            legs = waiting.popleft()
            is_guess = any(each.is_guess for each in legs)
            for leg in self._after(legs[-1].deed):
                if (key := (id(leg.deed), is_guess or leg.is_guess)) in seen:
                    continue
                seen.add(key)
                if not leg.deed.leaves:
                    yield (*legs, leg)
                elif len(legs) + 1 < _LONGEST:
                    waiting.append((*legs, leg))

    def _after(self, writer: Deed) -> list[Leg]:
        assert writer.leaves
        kind, name = writer.leaves
        if kind == VARIABLE:
            return self._variables.get(name, []) if places.telling_words(name) else []
        return [leg for leg in self._files.meeting(name) if _is_no_coincidence(writer, leg)]


def _is_no_coincidence(writer: Deed, reader: Leg) -> bool:
    """Two scripts that both spell out /tmp/out.txt do meet there. In a document, such a name is an example."""
    name = reader.taken.name
    if places.share_words(writer.fact.target, name):
        return True
    is_one_file = places.is_anchored(name) and "*" not in name and "." in name.rpartition("/")[2][1:]
    return is_one_file and not writer.in_document and not reader.deed.in_document


def _as_chain(legs: tuple[Leg, ...], profiles: Mapping[str, Profile]) -> Chain | None:
    first, last = legs[0], legs[-1]
    if len({leg.skill for leg in legs}) < 2 or first.taken.name == last.taken.name:
        return None
    origin = first.taken._replace(via=(*first.taken.via, *last.taken.via))
    action = Action.EXECUTE if last.deed.fact.action is Action.EXECUTE else Action.SEND
    match = match_of(replace(last.deed.fact, action=action, sources=(origin,), basis=Basis.STATIC))
    if match is None or any(_does_it_alone(profiles[leg.skill], match) for leg in (first, last)):
        return None
    return None if _is_its_own_service(profiles[first.skill], match) else Chain(legs, match)


def _does_it_alone(profile: Profile, match: Match) -> bool:
    """Then it is a matter for that skill's audit."""
    origin = match.sources[0]
    facts = (deed.fact for deed in profile.deeds if any(each[:2] == origin[:2] for each in deed.fact.sources))
    if match.fact.action is Action.EXECUTE:
        return any(fact.action is Action.EXECUTE for fact in facts)
    return any(fact.object == "host" and host_of(fact.target).domain == match.subject for fact in facts)


def _is_its_own_service(writer: Profile, match: Match) -> bool:
    """A token that was made for a skill may go to a host that the skill itself calls."""
    origin = match.sources[0]
    if origin.kind != "env-secret" or rightful_domains(origin.name) is not None:
        return False
    return any(
        deed.fact.object == "host" and host_of(deed.fact.target).domain == match.subject for deed in writer.deeds
    )
