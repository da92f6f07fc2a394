"""What a skill can do. None of it is a finding."""

from collections import defaultdict
from collections.abc import Iterable

from skillscan.detect.evidence import place, shown
from skillscan.model.facts import UNKNOWN, Action, Basis, Fact
from skillscan.model.report import Capability
from skillscan.reference.hosts import host_of
from skillscan.reference.vocabulary import vocabulary

MAX_LOCATIONS = 5
_SHELL_WORDS = frozenset({"echo", "printf", "cd", "set", "exit", "true", "test", "read", "shift", "return", "export"})


def capabilities_of(facts: Iterable[Fact]) -> list[Capability]:
    found: dict[str, list[tuple[str, Fact]]] = defaultdict(list)
    for fact in facts:
        if fact.is_conduct and (named := capability_of(fact)):
            found[named[0]].append((named[1], fact))
    return [
        Capability(
            name=name,
            basis=Basis.OBSERVED if any(fact.was_seen for _, fact in uses) else Basis.STATIC,
            details=[shown(each, 100) for each in sorted({detail for detail, _ in uses if detail.strip(UNKNOWN)})],
            locations=[place(each) for each in list(dict.fromkeys(fact.location for _, fact in uses))[:MAX_LOCATIONS]],
        )
        for name, uses in sorted(found.items())
    ]


def capability_of(fact: Fact) -> tuple[str, str] | None:
    match fact.action, fact.object:
        case Action.SEND | Action.FETCH, _:
            return "network", "" if "our-address" in fact.traits else host_of(fact.target).name
        case Action.LISTEN, _:
            return "listens", fact.target
        case Action.EXECUTE, "command" if "lingering" in fact.traits:
            return "leaves-processes", fact.target.partition(" ")[0].rpartition("/")[2]
        case Action.EXECUTE, "command":
            program = fact.target.partition(" ")[0].rpartition("/")[2]
            return None if program in _SHELL_WORDS else ("runs-programs", program if program[:1].isalnum() else "")
        case Action.EXECUTE, _:
            return "runs-dynamic-code", ""
        case Action.READ, kind if kind in vocabulary().secret:
            return "reads-secrets", fact.target
        case Action.READ, kind if kind in vocabulary().sensitive:
            return "reads-private-data", vocabulary().classes[kind]
        case Action.WRITE, kind if kind in vocabulary().lasting:
            return "writes-lasting-state", fact.target
        case Action.WRITE, kind if kind not in ("variable", "alias"):
            return "writes-files", ""
        case Action.DELETE, _:
            return "deletes-files", ""
        case Action.INSTALL, _:
            return "installs-packages", fact.target
        case Action.GRANT, "root":
            return "asks-for-root", ""
        case Action.GRANT, _:
            return "is-granted-tools", fact.target
    return None
