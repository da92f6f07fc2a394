"""The words in which a skill's documents own up to a kind of behaviour."""

from functools import cache

from skillscan.data import REGISTRY, load_yaml
from skillscan.reference.patterns import PatternSet


@cache
def _words() -> PatternSet[str]:
    return PatternSet(load_yaml(REGISTRY / "mentions.yaml").items())


def kinds_mentioned(lowered: str) -> frozenset[str]:
    return frozenset(_words().matching(lowered))
