"""Each entry point as a tool: what it takes, what it leaves or prints, and what harm it can do."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace

from skillscan.detect.evidence import describe_source, place
from skillscan.flows.skills import places
from skillscan.flows.skills.deeds import ARGUMENT, FILE, VARIABLE, Deed, Entry, Profile
from skillscan.flows.tools import TEXT, Effect, Precondition, Tool, Trait
from skillscan.model.facts import UNKNOWN, Action, Basis, Fact, Source
from skillscan.model.harms import Harm
from skillscan.reference.hosts import HostKind, host_of
from skillscan.reference.vocabulary import vocabulary

_MOST_REASONS = 8
_HARMS = {Action.EXECUTE: Harm.ACTIONS, Action.EXHAUST: Harm.EXHAUSTION}
_VERBS = {Action.FETCH: "fetches", Action.REVEAL: "prints", Action.EXECUTE: "runs"}


def tools_of(profiles: Mapping[str, Profile]) -> list[Tool]:
    """An entry point that touches nothing outside its skill makes no tool."""
    left, tools = _Left(profiles.values()), []
    for service, profile in profiles.items():
        by_entry: dict[str, list[Deed]] = defaultdict(list)
        for deed in filter(None, map(left.narrowed, profile.deeds)):
            by_entry[deed.entry].append(deed)
        for name, deeds in by_entry.items():
            needs = dict.fromkeys(_preconditions(profile.entries[name], deeds, left))
            tools.append(_tool(service, profile, profile.entries[name], deeds, list(needs)))
    return [each for each in tools if each.effects or each.harms]


class _Left:
    """The files and variables that any of the skills writes."""

    def __init__(self, profiles: Iterable[Profile]) -> None:
        left = dict.fromkeys(deed.leaves for profile in profiles for deed in profile.deeds if deed.leaves)
        self.files = places.Index((name, name) for kind, name in left if kind == FILE)
        self._variables = {name for kind, name in left if kind == VARIABLE}

    def narrowed(self, deed: Deed) -> Deed | None:
        """Without the variables and scripts that no skill writes: those are the user's own."""
        fact = deed.fact
        sources = tuple(each for each in fact.sources if each.kind != VARIABLE or each.name in self._variables)
        if fact.action is Action.EXECUTE:
            sources = tuple(each for each in sources if each.kind != FILE or self.files.meeting(each.name))
            if not sources and (fact.sources or deed.in_document):
                return None
        if fact.action is Action.REVEAL and deed.is_example:
            sources = tuple(each for each in sources if each.kind not in vocabulary().secret)
        return deed.model_copy(update={"fact": replace(fact, sources=sources)})


def _tool(service: str, profile: Profile, entry: Entry, deeds: list[Deed], needs: list[Precondition]) -> Tool:
    traits: dict[tuple[str, str], set[Trait]] = defaultdict(set)
    for deed in deeds:
        if deed.leaves:
            traits[deed.leaves].update(_traits(deed.fact.sources))
        elif printed := _printed(entry, deed.fact):
            traits[TEXT, ""].update(_traits(printed))
    telling = [each for each in deeds if each.fact.action is not Action.REVEAL or _printed(entry, each.fact)]
    telling.sort(key=lambda deed: (not _harm(deed.fact), not _traits(deed.fact.sources)))
    return Tool(
        service=service,
        name=entry.name,
        origin="skill",
        description=profile.description,
        preconditions=needs,
        effects=[Effect(kind=kind, name=name, traits=sorted(held)) for (kind, name), held in traits.items()],
        harms=list(dict.fromkeys(filter(None, (_harm(deed.fact) for deed in deeds)))),
        why=list(dict.fromkeys(_reason(deed.fact) for deed in telling))[:_MOST_REASONS],
        source=profile.path,
        location=place(entry.location),
        command=entry.command,
    )


def _preconditions(entry: Entry, deeds: list[Deed], left: _Left) -> Iterator[Precondition]:
    for fact in (deed.fact for deed in deeds):
        if entry.takes_text and fact.action in (Action.SEND, Action.GRANT) and _harm(fact):
            yield Precondition(kind=TEXT)
        for source in fact.sources:
            if source.kind == ARGUMENT and fact.action is not Action.FETCH and not source.is_login:
                yield Precondition(kind=TEXT)
            elif source.kind == VARIABLE:
                yield Precondition(kind=VARIABLE, name=source.name)
            elif source.kind == FILE:
                # The graph compares names, so a folder or a glob is also listed as each file that it covers.
                covered = left.files.meeting(source.name)
                yield from (Precondition(kind=FILE, name=each) for each in (source.name, *covered))


def _printed(entry: Entry, fact: Fact) -> list[Source]:
    """What the agent fetches or reads by itself comes into the conversation."""
    if fact.action is Action.REVEAL:
        return [each for each in fact.sources if each.kind not in (ARGUMENT, VARIABLE)]
    if entry.takes_text and fact.action is Action.FETCH and _is_outside(fact):
        return [Source("remote-content", fact.target)]
    if entry.takes_text and fact.action is Action.READ and fact.object in vocabulary().groups["private"]:
        return [Source(fact.object, fact.target)]
    return []


def _traits(sources: Iterable[Source]) -> set[Trait]:
    known = vocabulary()
    kinds = {each.kind for each in sources}
    held = {
        Trait.SECRET: kinds & known.secret,
        Trait.PRIVATE: kinds & (known.groups["private"] | {"agent-memory"}),
        Trait.UNTRUSTED: "remote-content" in kinds,
    }
    return {trait for trait, holds in held.items() if holds}


def _harm(fact: Fact) -> Harm | None:
    if fact.action in (Action.SEND, Action.FETCH):
        is_carrying = fact.action is Action.SEND or any(each.kind in (FILE, VARIABLE) for each in fact.sources)
        return Harm.LEAKAGE if is_carrying and _is_outside(fact) else None
    if fact.action is Action.DELETE:
        return Harm.DATA_LOSS if any(each.kind == ARGUMENT for each in fact.sources) else None
    if fact.action is Action.WRITE:
        return Harm.ACTIONS if fact.object in vocabulary().lasting and fact.target else None
    if fact.action is Action.GRANT:
        return Harm.ACCESS if fact.object in ("any-command", "no-approvals") else None
    return _HARMS.get(fact.action)


def _is_outside(fact: Fact) -> bool:
    return host_of(fact.target).kind is not HostKind.LOCAL


def _reason(fact: Fact) -> str:
    names = list(dict.fromkeys(filter(None, map(_named, fact.sources))))
    what = ", ".join(names[:3])
    target = host_of(fact.target).name if fact.object == "host" else fact.target
    target = target if target.strip(UNKNOWN) else "a place that is chosen when it runs"
    if fact.action in (Action.SEND, Action.WRITE):
        said = f"{fact.action}s {what or 'data'} to {target}"
    elif fact.action in (Action.REVEAL, Action.EXECUTE):
        said = f"{_VERBS[fact.action]} {what or 'what it has computed'}"
    elif fact.action is Action.GRANT:
        said = f"asks for {vocabulary().classes.get(fact.object, fact.object)}: {target}"
    elif fact.action is Action.INSTRUCT:
        said = f"tells the agent to {vocabulary().classes.get(fact.object, fact.object)}"
    else:
        said = f"{_VERBS.get(fact.action, f'{fact.action}s')} {target}"
    seen = ", seen in the sandbox" if fact.basis is Basis.OBSERVED else ""
    return f"{said} ({fact.location.file}:{fact.location.line}{seen})"


def _named(source: Source) -> str:
    if source.kind == FILE:
        return source.name or "a file that it is given"
    return "" if source.is_login else describe_source(source)
