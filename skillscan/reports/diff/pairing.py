"""Which new skill is a version of which old one."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from functools import partial
from pathlib import PurePosixPath

from skillscan.model.report import SkillReport

Pair = tuple[SkillReport | None, SkillReport | None]


def pairs(old: Sequence[SkillReport], new: Sequence[SkillReport]) -> list[Pair]:
    """In the order of the new skills; then those that were removed."""
    if len(old) == len(new) == 1:
        return [(old[0], new[0])]
    old_left, new_left = dict(enumerate(old)), dict(enumerate(new))
    earlier: dict[int, SkillReport] = {}
    for key in _keys([*old, *new]):
        olds, news = _unique(old_left, key), _unique(new_left, key)
        for shared in olds.keys() & news.keys():
            earlier[news[shared]] = old_left.pop(olds[shared])
            del new_left[news[shared]]
    return [*((earlier.get(at), each) for at, each in enumerate(new)), *((each, None) for each in old_left.values())]


def _keys(skills: Iterable[SkillReport]) -> Iterator[Callable[[SkillReport], Hashable]]:
    """A report does not say where its tree began, so the longest ending that two paths share stands for that."""
    deepest = max((len(PurePosixPath(each.path).parts) for each in skills), default=0)
    for length in range(deepest, 0, -1):
        yield partial(_ending, length)
    yield lambda skill: skill.name
    yield lambda skill: skill.digest


def _ending(length: int, skill: SkillReport) -> tuple[str, ...]:
    return PurePosixPath(skill.path).parts[-length:]


def _unique(skills: dict[int, SkillReport], key: Callable[[SkillReport], Hashable]) -> dict[Hashable, int]:
    """A wrong guess would let a skill inherit another's hosts, so an ambiguous key pairs nothing."""
    holders: dict[Hashable, list[int]] = defaultdict(list)
    for index, skill in skills.items():
        if value := key(skill):
            holders[skill.kind, value].append(index)
    return {value: indexes[0] for value, indexes in holders.items() if len(indexes) == 1}
