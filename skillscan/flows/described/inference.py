"""Gives declared tools their preconditions, effects and harms, with no model."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from skillscan.flows.described.arguments import Argument, arguments_of
from skillscan.flows.described.declared import Declared
from skillscan.flows.described.purpose import Purpose, purpose_of
from skillscan.flows.described.schemas import fields
from skillscan.flows.described.vocabulary import Kind, verbs, vocabulary, words_of
from skillscan.flows.tools import TEXT, Effect, Precondition, Tool, Trait
from skillscan.model.harms import Harm

SESSION = "session"


class _Reading(NamedTuple):
    tool: Declared
    purpose: Purpose
    arguments: list[Argument]


class _Risks(NamedTuple):
    traits: list[Trait]
    harms: list[Harm]
    gives: list[str]
    why: list[str]


def infer(service: str, declared: Sequence[Declared], source: str) -> list[Tool]:
    """A service's tools are read together, since one's argument is a handle only if another hands such things out."""
    prefix = _shared_prefix(declared)
    declared = _with_methods(declared, prefix)
    purposes = [purpose_of(tool, service, prefix) for tool in declared]
    readings = [_Reading(tool, each, arguments_of(tool, each)) for tool, each in zip(declared, purposes, strict=True)]
    offered = [_handles_offered(each) for each in readings]
    wanted = {argument.handle for each in readings for argument in each.arguments if _may_be_handle(argument, each)}
    handles = wanted & {kind for kinds in offered for kind in kinds}
    login = next((each.tool.name for each in readings if each.purpose.is_login), "")
    tools = []
    for reading, kinds in zip(readings, offered, strict=True):
        tool, purpose, _ = reading
        risks = _risks(reading)
        needs = list(_preconditions(reading, service, handles, risks))
        if login and not purpose.is_login:
            needs.append(Precondition(kind=SESSION, scope=service, carries=False, stated=False))
            risks.why.append(f"may need a session, since the service has `{login}`")
        tools.append(
            Tool(
                service=service,
                name=tool.name,
                origin=tool.origin,
                description=tool.description,
                preconditions=needs,
                effects=list(_effects(reading, service, sorted(kinds & handles), risks)),
                harms=risks.harms,
                permission=tool.permission,
                why=risks.why,
                source=source,
                parameters=tool.takes,
            )
        )
    return tools


def _shared_prefix(declared: Sequence[Declared]) -> str:
    names = [words_of(tool.name) for tool in declared]
    is_shared = len(names) > 1 and all(len(words) > 1 and words[0] == names[0][0] for words in names)
    return names[0][0] if is_shared and names[0][0] not in verbs(weak=False) else ""


def _with_methods(declared: Sequence[Declared], prefix: str) -> Sequence[Declared]:
    """A server that was generated from an HTTP API starts its names with methods: there, `post` is no verb."""
    firsts = ["".join(words_of(tool.name)[bool(prefix) :][:1]) for tool in declared]
    if not {"get", "post", "patch"} <= set(firsts):
        return declared
    return [
        replace(tool, method="post") if first == "post" and not tool.method else tool
        for tool, first in zip(declared, firsts, strict=True)
    ]


def _may_be_handle(argument: Argument, reading: _Reading) -> bool:
    is_its_name = argument.words[-1:] == ("name",) and argument.handle == reading.purpose.subject
    names_a_new_thing = is_its_name and "create" in reading.purpose.actions
    return argument.is_required and argument.role is None and bool(argument.handle) and not names_a_new_thing


def _handles_offered(reading: _Reading) -> set[str]:
    tool, purpose, arguments = reading
    kinds = {purpose.subject} if purpose.actions & {"read", "create"} else set()
    for name, _ in fields(tool.returns):
        if len(words := words_of(name)) > 1 and words[-1] in ("id", "uuid"):
            kinds.add(words[-2])
    return kinds - {each.handle for each in arguments if _may_be_handle(each, reading)} - {""}


def _risks(reading: _Reading) -> _Risks:
    tool, purpose, arguments = reading
    known = vocabulary()
    roles = {each.role: each.name for each in reversed(arguments) if each.role}
    is_outline = purpose.subject in known.outlines and purpose.actions == {"read"}
    traits, harms, gives, why = set[Trait](), set[Harm](), list[str](), list[str]()
    for kind in known.kinds:
        if purpose.is_login or not _fits(kind, purpose) or (kind.takes and kind.takes not in roles):
            continue
        if is_outline and not kind.takes and Trait.SECRET not in kind.traits:
            continue
        traits.update(kind.traits)
        harms.update(kind.harms)
        gives += [kind.gives] if kind.gives else []
        grounds = [purpose.grounds, *(f"it is about `{word}`" for word in sorted(kind.about & purpose.about)[:1])]
        why.append(f"{kind.does}: {'; '.join(grounds + ([f'it takes `{roles[kind.takes]}`'] if kind.takes else []))}")
    returned = {"".join(words_of(name)): name for name, _ in fields(tool.returns)}
    for trait, names in known.fields.items():
        # What a write returns is mostly what it was given.
        if (found := names & returned.keys()) and ("read" in purpose.actions or trait is Trait.SECRET):
            traits.add(trait)
            why.append(f"its result has `{returned[min(found)]}`, which is {trait}")
    if "read" in purpose.actions and not traits and not is_outline:
        if tool.hints.get("openWorldHint"):
            traits.add(Trait.UNTRUSTED)
            why.append("the server says that it reads from the open world")
        elif tool.permission:
            traits.add(Trait.PRIVATE)
            why.append("what it reads is behind a permission")
    if not harms and _is_called_destructive(reading):
        harms.add(Harm.ACTIONS if tool.hints.get("openWorldHint") else Harm.DATA_LOSS)
        why.append("the server marks it destructive")
    if harms and tool.hints.get("readOnlyHint") and not purpose.actions <= {"read"}:
        why.append("the server marks it read-only, which its name belies")
    why = why or [f"no trait or harm was found: {'it opens a session' if purpose.is_login else purpose.grounds}"]
    return _Risks([each for each in Trait if each in traits], [each for each in Harm if each in harms], gives, why)


def _fits(kind: Kind, purpose: Purpose) -> bool:
    if kind.actions.isdisjoint(purpose.actions) or not kind.unless.isdisjoint(purpose.about):
        return False
    return not kind.about or not kind.about.isdisjoint(purpose.about)


def _is_called_destructive(reading: _Reading) -> bool:
    """The protocol's default is true, but a server that says nothing has admitted nothing."""
    tool, purpose, arguments = reading
    # Some servers mark every tool that is not read-only. One that cannot be aimed does nothing in the world outside.
    if "compute" in purpose.actions or (tool.hints.get("openWorldHint") and not arguments):
        return False
    # A search destroys nothing, and POST alone earns the mark. But a query may be any statement.
    may_be_statement = "query" in purpose.named or any(each.role == "code" for each in arguments)
    if (purpose.actions == {"read"} or (tool.method and purpose.actions == {"create"})) and not may_be_statement:
        return False
    return tool.hints.get("destructiveHint", False) and not tool.hints.get("readOnlyHint")


def _is_written(argument: Argument, purpose: Purpose) -> bool:
    """Whether a file argument says where the tool puts something."""
    if not vocabulary().outputs.isdisjoint(argument.words):
        return True
    if "source" in argument.words or "attachment" in argument.words or {"upload", "import"} & purpose.named:
        return False
    if not argument.is_required and purpose.subject != "file" and not purpose.actions & {"send", "grant", "operate"}:
        return argument.words[-2:] in (("filename",), ("file", "name"))  # where to save the result
    creates_it = "create" in purpose.actions and bool(purpose.subject)  # a bare `add` takes what is there
    return creates_it or "change" in purpose.actions or "download" in purpose.named


def _preconditions(reading: _Reading, service: str, handles: set[str], risks: _Risks) -> Iterator[Precondition]:
    _, purpose, arguments = reading
    needs: dict[tuple[str, str], Precondition] = {}
    texts = []
    for each in arguments:
        if each.handle in handles and _may_be_handle(each, reading):
            # The thing acted on takes its content along. Any other handle only says where.
            carries = each.handle == purpose.subject
            needed = Precondition(kind=each.handle, scope=service, parameter=each.name, carries=carries)
        elif each.role == "file" and not _is_written(each, purpose):
            if not each.is_required and Harm.LEAKAGE not in risks.harms:
                continue
            needed = Precondition(
                kind="file", parameter=each.name, carries=purpose.subject not in vocabulary().outlines
            )
        elif each.role == "address" and each.is_required and Harm.LEAKAGE in risks.harms:
            needed = Precondition(kind="address", parameter=each.name, carries=False)
        else:
            texts += [each] if each.is_text and each.role not in ("file", "folder", "setting", "address") else []
            continue
        needs.setdefault((needed.kind, needed.scope), needed)
    yield from needs.values()
    if texts and not purpose.is_login:
        yield Precondition(kind=TEXT, parameter=min(texts, key=_prominence).name)


def _prominence(argument: Argument) -> tuple[bool, bool]:
    return argument.role not in ("url", "code", "content"), not argument.is_required


def _effects(reading: _Reading, service: str, handles: Iterable[str], risks: _Risks) -> Iterator[Effect]:
    _, purpose, arguments = reading
    if purpose.is_login:
        yield Effect(kind=SESSION, scope=service)
    if risks.traits or purpose.actions & {"read", "run", "compute", "unknown"}:
        yield Effect(kind=TEXT, traits=risks.traits)
    for kind in handles:
        yield Effect(kind=kind, scope=service, traits=risks.traits if kind == purpose.subject else [])
    if any(each.role == "file" and _is_written(each, purpose) for each in arguments):
        yield Effect(kind="file", traits=risks.traits)
    yield from (Effect(kind=kind) for kind in risks.gives)
