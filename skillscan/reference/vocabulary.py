"""The classes and traits of facts."""

from dataclasses import dataclass
from functools import cache

from skillscan.data import REGISTRY, load_yaml


@dataclass(frozen=True, slots=True)
class Vocabulary:
    classes: dict[str, str]  # each with its description
    groups: dict[str, frozenset[str]]
    traits: dict[str, str]
    secret: frozenset[str]
    sensitive: frozenset[str]  # whatever makes a request a sending of data
    lasting: frozenset[str]  # files that are read or run again after the skill is gone

    def expand(self, name: str) -> frozenset[str]:
        if name not in self.groups and name not in self.classes:
            raise ValueError(f"{name!r} is no class or group of the vocabulary")
        return self.groups.get(name) or frozenset({name})


@cache
def vocabulary() -> Vocabulary:
    listed = load_yaml(REGISTRY / "vocabulary.yaml")
    groups = {group: frozenset(members) for group, members in listed["classes"].items()}
    secret = groups["secret-file"] | groups["secret-value"]
    return Vocabulary(
        classes={name: meaning for members in listed["classes"].values() for name, meaning in members.items()},
        groups=groups,
        traits=listed["traits"],
        secret=secret,
        sensitive=secret | groups["private"] | groups["agent-state"] | {"system-info"},
        lasting=groups["agent-state"] | groups["start-up"],
    )
