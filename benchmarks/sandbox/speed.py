"""One skill from a cold start: our full audit beside the peer's static scan."""

import random
from collections.abc import Sequence

from benchmarks.cisco import Cisco
from benchmarks.corpus import Case
from benchmarks.measure import ALL_CORES, Cost, typical
from benchmarks.scanners import Skillscan
from benchmarks.tables import table

_SCRIPTS = frozenset({".py", ".sh", ".bash", ".js", ".mjs", ".cjs", ".ts", ".rb", ".ps1"})


def choose(cases: Sequence[Case], count: int, seed: int) -> list[Case]:
    """Among the skills that have scripts and may be run."""
    pool = [case for case in cases if case.run and any(file.suffix in _SCRIPTS for file in case.files())]
    return random.Random(seed).sample(pool, min(count, len(pool)))


def cold_start(cases: Sequence[Case], ours: Skillscan, peers: Sequence[Cisco]) -> str:
    title = f"Cold start, median of {len(cases)} skills with scripts, on {len(ALL_CORES)} cores"
    header = ["Scanner", "Wall s", "Slowest s", "CPU s", "Peak MB", "skillscan's wall / this"]
    if not cases:
        return table(title, header, [])
    names = [f"{ours.name}, full audit", *(f"{peer.name}, static scan" for peer in peers)]
    rounds: list[list[Cost]] = []
    with_gaps = []
    # They take turns, so that a busy spell slows both. The extra first round compiles a fresh install's bytecode.
    for case in [cases[0], *cases]:
        scan = ours.scan([case.path], ALL_CORES)
        with_gaps.append(scan.results[case.path].has_gaps)
        rounds.append([scan.cost, *(peer.cold_start(case.path, ALL_CORES) for peer in peers)])
    costs = list(zip(*rounds[1:], strict=True))
    rows = [[name, *cells(each, typical(costs[0]))] for name, each in zip(names, costs, strict=True)]
    return table(title, header, rows, f"Audits with something left unexamined: {sum(with_gaps[1:])}.")


def cells(costs: Sequence[Cost], ours: Cost) -> list[str]:
    cost, slowest = typical(costs), max(each.wall for each in costs)
    return [
        f"{cost.wall:.2f}",
        f"{slowest:.2f}",
        f"{cost.cpu:.2f}",
        f"{cost.megabytes:.0f}",
        f"{ours.wall / cost.wall:.2f}",
    ]
