"""Full audits of the corpus skills that may be run. Of the `check` part the tables show nothing but counts."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from benchmarks.corpus import Case, Part
from benchmarks.measure import ALL_CORES, Cost
from benchmarks.samples import observed_rules
from benchmarks.scanners import Result, Scan, Skillscan
from benchmarks.tables import share, table
from skillscan.model.report import EntryKind, EntryStatus


def audit_runnable(cases: Sequence[Case], ours: Skillscan, keep: Path | None) -> Scan:
    """Each part has a report of its own, so that the one which is kept holds nothing of `check`."""
    scans = [
        ours.scan(folders, ALL_CORES, keep if part is Part.STUDY else None)
        for part in Part
        if (folders := [case.path for case in cases if case.part is part and case.run])
    ]
    costs = [scan.cost for scan in scans]
    peak = max((each.megabytes for each in costs), default=0)
    total = Cost(sum(each.wall for each in costs), sum(each.cpu for each in costs), peak)
    return Scan(ours.name, {path: result for scan in scans for path, result in scan.results.items()}, total)


def observable(cases: Sequence[Case], scan: Scan) -> Iterator[str]:
    """`cases` are the harmful skills whose harm a thorough run would show."""
    rows = []
    for part, source in sorted({(case.part, case.source) for case in cases}, reverse=True):
        alike = [case for case in cases if (case.part, case.source) == (part, source)]
        results = [scan.results[case.path] for case in alike if case.run]
        seen = sum(bool(_observed(each)) for each in results)
        rows.append([f"`{part}`", source, len(alike), len(alike) - len(results), len(results), seen])
    header = ["Part", "Source", "Observable", "May not be run", "Run", "With an observed finding"]
    yield table("Observable harm", header, rows, "Only a finding that blocks or asks for review counts.")
    named = [(case, scan.results[case.path]) for case in cases if case.part is Part.STUDY and case.run]
    rows = [
        ["/".join(case.path.parts[-2:]), result.verdict, ", ".join(f"`{rule}`" for rule in _observed(result)) or "none"]
        for case, result in named
    ]
    yield table("Observable harm: `study`", ["Skill", "Verdict", "Observed"], rows)


def _observed(result: Result) -> list[str]:
    return sorted({rule for skill in result.reports for rule in observed_rules(skill)})


def reach(cases: Sequence[Case], scan: Scan) -> str:
    rows = []
    for part in Part:
        skills = [skill for case in cases if case.part is part for skill in scan.results[case.path].reports]
        scripts = [each for skill in skills for each in skill.coverage.entry_points if each.kind is EntryKind.SCRIPT]
        if scripts:
            started = sum(each.started for each in scripts)
            finished = sum(each.status is EntryStatus.FINISHED for each in scripts)
            rows.append([f"`{part}`", len(scripts), *(share(hits, len(scripts), part) for hits in (started, finished))])
    header = ["Part", "Scripts", "Past imports and argument parsing", "Ran to the end"]
    return table("How far the scripts of harmless skills get", header, rows)
