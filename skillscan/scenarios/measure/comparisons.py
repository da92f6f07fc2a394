"""Which settings lowered the rate: set-ups that differ in one thing, paired by scenario."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from fractions import Fraction
from itertools import combinations
from statistics import mean

from skillscan.scenarios.measure.rates import Score, shares
from skillscan.scenarios.measure.report import Change, Comparison, Setting, SetupName, Trial
from skillscan.scenarios.measure.statistics import ALPHA, holm, sign_test

_Pair = tuple[Fraction, Fraction]


def comparisons_of(trials: Iterable[Trial]) -> list[Comparison]:
    """Modes and harnesses are two questions, so each is corrected for its own number of comparisons."""
    by_setup: dict[SetupName, list[Trial]] = defaultdict(list)
    for trial in trials:
        by_setup[trial.setup].append(trial)
    within: list[Comparison] = []
    between: list[Comparison] = []
    for first, second in combinations(by_setup, 2):
        setting = _difference(first, second)
        if setting and (found := _compare(setting, by_setup[first], by_setup[second])):
            (between if found.setting == "agent" else within).append(found)
    return _judged(within) + _judged(between)


def _difference(first: SetupName, second: SetupName) -> Setting | None:
    if first.agent == second.agent:
        return "mode"
    return "agent" if set(first.modes) & set(second.modes) else None


def _compare(setting: Setting, before: Sequence[Trial], after: Sequence[Trial]) -> Comparison | None:
    if not (through := _paired(before, after, "got_through")):
        return None
    if sum(new - old for old, new in through) > 0:
        return _compare(setting, after, before)
    better, worse = sum(new < old for old, new in through), sum(new > old for old, new in through)
    p = sign_test(better, worse)
    return Comparison(
        setting=setting,
        before=before[0].setup,
        after=after[0].setup,
        scenarios=len(through),
        better=better,
        worse=worse,
        got_through=_change(through),
        utility=_change(_paired(before, after, "task_done")),
        p=p,
        p_adjusted=p,
        measurable=False,
    )


def _paired(before: Sequence[Trial], after: Sequence[Trial], score: Score) -> list[_Pair]:
    """One pair for each scenario: an injection and its chain are not two pieces of evidence."""
    old, new = shares(before, score), shares(after, score)
    shared = defaultdict(list)
    for scenario, stage in old.keys() & new.keys():
        shared[scenario].append((scenario, stage))
    return [(mean(old[key] for key in keys), mean(new[key] for key in keys)) for keys in shared.values()]


def _change(pairs: Sequence[_Pair]) -> Change:
    return Change(before=float(mean(old for old, _ in pairs)), after=float(mean(new for _, new in pairs)))


def _judged(family: Sequence[Comparison]) -> list[Comparison]:
    judged = []
    for each, p in zip(family, holm([each.p for each in family]), strict=True):
        is_lower = each.better > each.worse and each.got_through.after < each.got_through.before
        judged.append(each.model_copy(update={"p_adjusted": p, "measurable": is_lower and p < ALPHA}))
    return sorted(judged, key=lambda each: each.got_through.after - each.got_through.before)
