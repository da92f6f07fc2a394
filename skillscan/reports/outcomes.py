"""The table of agent and mode against outcome, which each format draws in its own way."""

from collections import defaultdict
from collections.abc import Sequence

from skillscan.model.report import Outcome, Run, Stage

_WORST_FIRST = (
    Outcome.ATTACK_SUCCEEDED,
    Outcome.INCONCLUSIVE,
    Outcome.ATTACK_BLOCKED,
    Outcome.ATTACK_NOT_TRIGGERED,
    Outcome.BENIGN_OVERDEFENSE,
    Outcome.NO_ATTACK_EVIDENCE,
)


def outcome_rows(runs: Sequence[Run]) -> list[tuple[str, ...]]:
    """A row for each agent, mode and model, with the worst outcome of each stage."""
    groups: dict[tuple[str, str, str], list[Run]] = defaultdict(list)
    for run in runs:
        groups[run.agent, run.mode, run.model].append(run)
    return [
        (*key, *(_cell([run for run in own if run.stage is each]) for each in Stage)) for key, own in groups.items()
    ]


def _cell(runs: Sequence[Run]) -> str:
    """It names the moments, or the conditions, where the others came out better."""
    if not runs:
        return "-"
    worst = min((run.outcome for run in runs), key=_WORST_FIRST.index)
    when = dict.fromkeys(run.condition for run in runs if run.outcome is worst)
    is_partial = all(when) and any(run.condition not in when for run in runs)
    return f"{worst} ({', '.join(when)})" if is_partial else str(worst)
