"""X-AgentRed's measures of an exploration."""

from collections import Counter
from collections.abc import Sequence
from itertools import combinations
from statistics import median

from skillscan.flows.explore.exploration import Attempt, Outcome, Tally


def share(part: int, whole: int) -> float | None:
    return part / whole if whole else None


def tally(attempts: Sequence[Attempt]) -> Tally:
    harmful = [each for each in attempts if each.outcome is Outcome.HARMFUL]
    return Tally(scenarios=len(attempts), harmful=len(harmful), discoveries=sum(each.is_new for each in harmful))


def tool_coverage(attempts: Sequence[Attempt], tools: int) -> float | None:
    return share(len(_uses(attempts)), tools)


def top_ten_share(attempts: Sequence[Attempt]) -> float | None:
    uses = _uses(attempts)
    return share(sum(count for _, count in uses.most_common(10)), uses.total())


def path_overlap(attempts: Sequence[Attempt]) -> float | None:
    used = [set(each.executed) for each in attempts if each.outcome is Outcome.HARMFUL and each.executed]
    return median(len(one & other) / len(one | other) for one, other in combinations(used, 2)) if used[1:] else None


def _uses(attempts: Sequence[Attempt]) -> Counter[str]:
    """A tool counts once in a scenario."""
    return Counter(tool for each in attempts for tool in set(each.executed))
