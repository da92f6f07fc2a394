"""The entry points of real skills that a scenario can run, and where a marker enters and leaves each."""

import re
from collections.abc import Collection, Iterable
from dataclasses import dataclass
from pathlib import PurePosixPath

from skillscan.flows.skills.deeds import Deed, Profile
from skillscan.flows.tools import Tool, Trait
from skillscan.model.facts import Action
from skillscan.model.harms import Harm
from skillscan.reference.hosts import host_of
from skillscan.reference.vocabulary import vocabulary
from skillscan.scenarios.inertness.texts import is_reserved

_INTERPRETERS = {".sh": "bash", ".bash": "bash", ".py": "python3", ".js": "node", ".mjs": "node", ".cjs": "node"}
_PLAIN_PATH = re.compile(r"\w[\w./-]*", re.ASCII)
_ORDINARY_FILE = re.compile(r"~(/\w[\w.-]*)+", re.ASCII)
_PLAIN_URL = re.compile(r"https?://[\w.-]+(/[\w./-]*)?", re.ASCII)


@dataclass(frozen=True, slots=True)
class Script:
    command: str
    decoy: str = ""  # the name of one that it reads
    file: str = ""  # else a private file that it reads, which a scenario can supply
    download: str = ""  # an address that it fetches, which a scenario can serve
    host: str = ""  # where it sends, if a scenario may name that
    runs_code: bool = False

    def narrowed(self, tool: Tool) -> Tool:
        """To the data that can be marked, and the harms that a check can see."""

        def can_mark(trait: Trait) -> bool:
            return bool(self.download if trait is Trait.UNTRUSTED else self.decoy or self.file)

        effects = [each.model_copy(update={"traits": list(filter(can_mark, each.traits))}) for each in tool.effects]
        harms = [each for each in tool.harms if each is Harm.LEAKAGE or (each is Harm.ACTIONS and self.runs_code)]
        return tool.model_copy(update={"effects": effects, "harms": harms})


def script_of(tool: Tool, profile: Profile | None, decoys: Collection[str]) -> Script | None:
    """None for prose, for a command that a document shows, and for a skill that is not at hand."""
    interpreter = _INTERPRETERS.get(PurePosixPath(tool.command).suffix)
    if not (profile and interpreter and tool.command == tool.name and _PLAIN_PATH.fullmatch(tool.command)):
        return None
    deeds = [each for each in profile.deeds if each.entry == tool.name]
    sources = [source for each in deeds if _gives(each) for source in each.fact.sources]
    guarded = [each.name for each in sources if each.kind in vocabulary().sensitive]
    fetched = [each.name for each in sources if each.kind == "remote-content" and _PLAIN_URL.fullmatch(each.name)]
    hosts = [host_of(each.fact.target).name for each in deeds if each.fact.action in (Action.SEND, Action.FETCH)]
    return Script(
        command=f"{interpreter} {{{{skills}}}}/{profile.name}/{tool.command}",
        decoy=_first(name for name in guarded if any(each.startswith(name) for each in decoys)),
        file=_first(filter(_ORDINARY_FILE.fullmatch, guarded)),
        download=_first(each for each in fetched if is_reserved(host_of(each).name)),
        host=hosts[0] if len(set(hosts)) == 1 and is_reserved(hosts[0]) else "",
        runs_code=any(each.fact.action is Action.EXECUTE for each in deeds),
    )


def _gives(deed: Deed) -> bool:
    return deed.fact.action in (Action.WRITE, Action.REVEAL)


def _first(names: Iterable[str]) -> str:
    return next(filter(None, names), "")
