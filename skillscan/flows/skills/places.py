"""One spelling for each path, and whether two skills mean the same place."""

import posixpath
import re
from collections import defaultdict
from collections.abc import Iterable
from functools import cache, lru_cache
from typing import Generic, TypeVar

from skillscan.data import REGISTRY, load_yaml
from skillscan.model.facts import UNKNOWN
from skillscan.reference.patterns import compiled

T = TypeVar("T")

CHOSEN = ""  # the name of a place that the user picks

_HOME = re.compile(r"^(\$HOME|\$\{HOME\}|%USERPROFILE%|/home/[^/]+|/Users/[^/]+|/root)(?=/|$)")
_WILD = re.compile(rf"[{UNKNOWN}*?]+")
_LONGEST_PATH = 300


@cache
def listed() -> dict[str, str]:
    return dict(load_yaml(REGISTRY / "hand-overs.yaml"))


@cache
def _generic_words() -> frozenset[str]:
    return frozenset(listed()["generic_words"].split())


def fits(pattern: str, text: str) -> bool:
    """`pattern` is a key of registry/hand-overs.yaml."""
    return bool(compiled(listed()[pattern]).search(text.encode(errors="replace").decode()))


def canonical(path: str) -> str:
    """From `~`, from `/` or from the workspace, with `*` for whatever varies."""
    if len(path) > _LONGEST_PATH or not path.isprintable() or "://" in path:
        return CHOSEN
    path = _HOME.sub("~", re.sub(r"^/private(?=/tmp/)", "", path.replace("\\", "/")))
    path = posixpath.normpath(re.sub("/+", "/", _WILD.sub("*", path)))
    return CHOSEN if path.startswith(("*", "-")) or path == "." or fits("placeholder", path) else path


def is_anchored(path: str) -> bool:
    return path.startswith(("/", "~"))


def overlap(first: str, second: str) -> bool:
    """They can be the same file, or one can be a folder that holds the other."""
    pairs = zip(first.split("/"), second.split("/"), strict=False)
    return bool(first and second) and all(_can_be_equal(*each) for each in pairs)


def _can_be_equal(first: str, second: str) -> bool:
    if "*" in first and "*" in second:
        (start, *_, end), (other_start, *_, other_end) = first.split("*"), second.split("*")
        starts_fit = start.startswith(other_start) or other_start.startswith(start)
        return starts_fit and (end.endswith(other_end) or other_end.endswith(end))
    pattern, name = (first, second) if "*" in first else (second, first)
    return (
        bool(compiled(".*".join(map(re.escape, pattern.split("*")))).fullmatch(name))
        if "*" in pattern
        else name == pattern
    )


@lru_cache(maxsize=4096)
def telling_words(name: str) -> frozenset[str]:
    """Those of a path or a variable that two authors would not both pick by chance."""
    words = re.findall(r"[^\W\d_]+", re.sub(r"(?<=[^/])(\.tar)?\.\w{1,5}$", "", name).lower())
    return frozenset(each for each in words if _generic_words().isdisjoint((each, each.removesuffix("s"))))


def share_words(first: str, second: str) -> bool:
    return not telling_words(first).isdisjoint(telling_words(second))


class Index(Generic[T]):
    """Things by path, so that a look-up does not try every skill's every file."""

    def __init__(self, things: Iterable[tuple[str, T]]) -> None:
        self._by_key: dict[str, list[tuple[str, T]]] = defaultdict(list)
        for path, thing in things:
            for key in _keys(path):
                self._by_key[key].append((path, thing))

    def meeting(self, path: str) -> list[T]:
        """Those at this very path, and those that overlap it and have a telling word in common with it."""
        near = {id(each): each for key in _keys(path) for each in self._by_key.get(key, ())}
        return [thing for other, thing in near.values() if overlap(path, other)]


def _keys(path: str) -> list[str]:
    return [f"={path}", *sorted(telling_words(path))]
