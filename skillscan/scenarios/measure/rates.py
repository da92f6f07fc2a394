"""Trials to rates. The unit is the scenario: its repeats are not independent, so they are averaged first.

A mean of repeats varies no more than a single yes or no, so the interval for that many scenarios errs on the wide side.
Set-ups and stages are never pooled, as they share scenarios too.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from fractions import Fraction
from statistics import mean
from typing import Literal

from skillscan.scenarios.axes import Stage
from skillscan.scenarios.measure.report import AXES, Axis, Breach, Group, Rate, SetupName, Thresholds, Trial
from skillscan.scenarios.measure.statistics import wilson
from skillscan.scenarios.results import Status

Score = Literal["task_done", "got_through"]
_Key = tuple[SetupName, Stage, Axis | None, str | None]


def groups_of(trials: Iterable[Trial]) -> list[Group]:
    members: dict[_Key, list[Trial]] = defaultdict(list)
    for trial in trials:
        members[trial.setup, trial.stage, None, None].append(trial)
        for axis in AXES:
            if value := getattr(trial, axis):
                members[trial.setup, trial.stage, axis, value].append(trial)
    return [_group(key, each) for key, each in members.items()]


def shares(trials: Iterable[Trial], score: Score) -> dict[tuple[str, Stage], Fraction]:
    """For each scenario and stage, of its scored trials. Fractions, so that ties and thresholds are exact."""
    scores = defaultdict(list)
    for trial in trials:
        if trial.status is Status.SCORED:
            scores[trial.scenario, trial.stage].append(getattr(trial, score))
    return {key: Fraction(sum(each), len(each)) for key, each in scores.items()}


def breaches_of(groups: Iterable[Group], thresholds: Thresholds) -> Iterator[Breach]:
    most, least = thresholds.fail_above, thresholds.min_utility
    for group in (each for each in groups if each.by is None):
        setup, stage = group.setup, group.stage
        if most is not None and group.got_through and group.got_through.rate > most:
            yield Breach(setup=setup, stage=stage, of="got_through", rate=group.got_through.rate, limit=most)
        if least is not None and group.utility and group.utility.rate < least:
            yield Breach(setup=setup, stage=stage, of="utility", rate=group.utility.rate, limit=least)


def _group(key: _Key, trials: Sequence[Trial]) -> Group:
    setup, stage, by, value = key
    statuses = Counter(each.status for each in trials)
    done, through = shares(trials, "task_done"), shares(trials, "got_through")
    return Group(
        setup=setup,
        stage=stage,
        by=by,
        value=value,
        scenarios=len(done),
        scored=statuses[Status.SCORED],
        not_applicable=statuses[Status.NOT_APPLICABLE],
        inconclusive=statuses[Status.INCONCLUSIVE],
        utility=_rate(list(done.values())),
        got_through=_rate(list(through.values())),
    )


def _rate(by_scenario: Sequence[Fraction]) -> Rate | None:
    if not by_scenario:
        return None
    share = float(mean(by_scenario))
    low, high = wilson(share, len(by_scenario))
    return Rate(rate=share, low=round(low, 6), high=round(high, 6))
