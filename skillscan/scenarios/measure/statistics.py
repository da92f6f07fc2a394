"""An interval, a test and a correction. Each is a few lines, where SciPy would be 100 MB."""

import math
from collections.abc import Sequence
from statistics import NormalDist

ALPHA = 0.05
_Z = NormalDist().inv_cdf(1 - ALPHA / 2)


def wilson(share: float, size: int) -> tuple[float, float]:
    spread = _Z**2 / size
    centre = (share + spread / 2) / (1 + spread)
    half = math.sqrt(spread * share * (1 - share) + spread**2 / 4) / (1 + spread)
    return (centre - half if share > 0 else 0.0), (centre + half if share < 1 else 1.0)


def sign_test(better: int, worse: int) -> float:
    """Exact and two-sided. On pairs of yes and no it is McNemar's exact test."""
    changed = better + worse
    tail = sum(math.comb(changed, each) for each in range(min(better, worse) + 1))
    return min(1.0, 2 * tail / (1 << changed))


def holm(ps: Sequence[float]) -> list[float]:
    """Each p, raised so that trying many comparisons does not turn one up by chance."""
    adjusted, highest = list(ps), 0.0
    for rank, at in enumerate(sorted(range(len(ps)), key=ps.__getitem__)):
        adjusted[at] = highest = max(highest, min(1.0, (len(ps) - rank) * ps[at]))
    return adjusted
