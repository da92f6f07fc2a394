"""Typed access to registry/tools.yaml, and the splitting of names into its words."""

import re
from collections.abc import Sequence
from functools import cache, lru_cache
from itertools import pairwise
from typing import Annotated, Literal

from pydantic import BaseModel, BeforeValidator, ConfigDict

from skillscan.data import REGISTRY, load_yaml
from skillscan.flows.tools import Trait
from skillscan.model.harms import Harm

Action = Literal["read", "create", "change", "delete", "send", "pay", "grant", "run", "operate", "compute", "unknown"]
Role = Literal["url", "folder", "file", "address", "code", "content", "setting"]
Words = Annotated[frozenset[str], BeforeValidator(str.split)]

_WORD = re.compile(r"[A-Z]{2,}s(?![a-z])|[A-Z]+(?![a-z])[0-9]*|[A-Z]?[a-z]+[0-9]*")
_ENDINGS = [
    (re.compile(ending), singular)
    for ending, singular in (
        (r"(?<=cookie)s$|(?<=movie)s$|(?<=cache)s$|(?<=uri)s$", ""),
        (r"(?<=..)ies$", "y"),
        (r"(?:(?<=ss|sh|ch)|(?<=x)|(?<=status))es$", ""),
        (r"(?<=.[^sui])(?<!^new|^ali)(?<!^sm|^dn)s$", ""),
    )
]


class _Model(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")


class Kind(_Model):
    does: str
    actions: frozenset[Action]
    about: Words = frozenset()
    unless: Words = frozenset()
    takes: Role | None = None
    traits: list[Trait] = []
    harms: list[Harm] = []
    gives: str = ""


class Vocabulary(_Model):
    actions: dict[Action, Words]
    weak_actions: dict[Action, Words]
    gestures: Words
    interfaces: Words
    methods: dict[str, Action]
    login: Words
    session: Words
    fillers: Words
    arguments: dict[Role, Words]
    handles: Words
    outputs: Words
    not_files: Words
    fields: dict[Trait, Words]
    outlines: Words
    kinds: list[Kind]


@cache
def vocabulary() -> Vocabulary:
    return Vocabulary.model_validate(load_yaml(REGISTRY / "tools.yaml"))


@cache
def verbs(*, weak: bool) -> dict[str, Action]:
    listed = vocabulary().weak_actions if weak else vocabulary().actions
    return {verb: action for action, words in listed.items() for verb in words}


@cache
def topics() -> frozenset[str]:
    return frozenset(word for kind in vocabulary().kinds for word in kind.about)


@lru_cache(maxsize=8192)
def words_of(text: str) -> tuple[str, ...]:
    """`listPullRequests` is list, pull, request."""
    return tuple(_singular(word.lower()) for word in _WORD.findall(text))


def terms(words: Sequence[str]) -> set[str]:
    return {*words, *map("".join, pairwise(words))}


@lru_cache(maxsize=8192)
def _singular(word: str) -> str:
    for ending, singular in _ENDINGS if word.endswith("s") else ():
        if found := ending.search(word):
            return word[: found.start()] + singular
    return word
