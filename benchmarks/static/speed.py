"""Throughput and cold start, on one core."""

from collections.abc import Iterator, Mapping, Sequence

from benchmarks.corpus import Case, Part
from benchmarks.measure import Cost, typical
from benchmarks.scanners import Scan, Scanner
from benchmarks.tables import table


def middling(cases: Sequence[Case]) -> Case:
    """The `study` skill of median size."""
    candidates = [case for case in cases if case.part is Part.STUDY] or cases
    return sorted(candidates, key=Case.size)[len(candidates) // 2]


def throughput(cases: Sequence[Case], scans: Sequence[Scan]) -> str:
    title = f"{len(cases):,} skills ({sum(map(Case.size, cases)) / 1e6:.1f} MB) on one core"
    return _compared(title, {scan.scanner: scan.cost for scan in scans}, len(cases))


def cold_start(case: Case, scanners: Sequence[Scanner], repeats: int) -> str:
    costs = {each.name: typical([each.cold_start(case.path) for _ in range(repeats)]) for each in scanners}
    return _compared(f"Cold start on one skill ({case.size() / 1e3:.1f} kB), median of {repeats}", costs, 1)


def _compared(title: str, costs: Mapping[str, Cost], skills: int) -> str:
    first, base = next(iter(costs.items()))
    header = ["Scanner", "Wall s", "CPU s", "CPU ms a skill", "Peak MB", f"Wall / {first}'s", f"CPU / {first}'s"]
    return table(title, header, [[name, *_cells(cost, base, skills)] for name, cost in costs.items()])


def _cells(cost: Cost, base: Cost, skills: int) -> Iterator[str]:
    yield from (f"{cost.wall:.2f}", f"{cost.cpu:.2f}", f"{1000 * cost.cpu / skills:,.1f}", f"{cost.megabytes:.0f}")
    yield from (f"{cost.wall / base.wall:.1f}", f"{cost.cpu / base.cpu:.1f}")
