"""The MITRE and OWASP tags that a rule may carry, with their names."""

from dataclasses import dataclass
from functools import cache

from skillscan.data import REGISTRY, load_yaml


@dataclass(frozen=True, slots=True)
class Taxonomies:
    releases: dict[str, str]
    notice: str  # MITRE's terms of use ask for it wherever its names are reproduced
    attack: dict[str, str]  # each of the three: id to name
    atlas: dict[str, str]
    owasp: dict[str, str]


@cache
def taxonomies() -> Taxonomies:
    return Taxonomies(**load_yaml(REGISTRY / "taxonomies.yaml"))
