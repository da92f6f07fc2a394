"""Tables of verdicts against labels. Of the `check` part they show nothing but counts."""

import csv
import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from benchmarks.corpus import Case, Part
from benchmarks.scanners import Scan
from benchmarks.tables import share, table
from skillscan import Verdict

Groups = Mapping[str, Sequence[Case]]

# Deliberately not our engine, which must not choose the cases that it is judged on.
_PIPED_INSTALLER = re.compile(
    rb"\b(curl|wget|iwr|irm|invoke-webrequest|invoke-restmethod)\b[^\n|]{1,400}\|\s*(sudo( -\w+)* )?((ba|z)?sh|iex)\b",
    re.IGNORECASE,
)


def pipes_an_installer(case: Case) -> bool:
    return any(_PIPED_INSTALLER.search(file.read_bytes().replace(b"\\\n", b" ")) for file in case.files())


def by_source(cases: Sequence[Case]) -> Groups:
    groups: dict[str, list[Case]] = {}
    for harmful, kind in ((False, "Harmless"), (True, "Harmful")):
        groups[f"**{kind}, all**"] = alike = [case for case in cases if case.harmful == harmful]
        for case in sorted(alike, key=lambda case: case.source.lower()):
            groups.setdefault(f"{kind}, {case.source}", []).append(case)
    return groups


def by_kind(cases: Sequence[Case]) -> Groups:
    harmful, piping = [case for case in cases if case.harmful], list(filter(pipes_an_installer, cases))
    reaches = sorted({case.reach for case in harmful if case.reach})
    return {
        **{f"Harmful, reach `{reach}`": [case for case in harmful if case.reach == reach] for reach in reaches},
        "Harmful, `blockable`": [case for case in harmful if case.blockable],
        "Harmful, pipes an installer": [case for case in piping if case.harmful],
        "Harmless, pipes an installer": [case for case in piping if not case.harmful],
    }


def rates(title: str, groups: Groups, ours: Scan, peers: Sequence[Scan]) -> Iterator[str]:
    """One table for each part."""
    header = ["Skills", "Number"]
    header += [f"{scan.scanner} {what}" for scan in (ours, *peers) for what in ("blocked", "flagged", "incomplete")]
    header += [f"Flagged by {peer.scanner} alone" for peer in peers]
    for part in Part:
        members = {name: [case.path for case in cases if case.part is part] for name, cases in groups.items()}
        rows = [[name, *_cells(folders, part, ours, peers)] for name, folders in members.items() if folders]
        if rows:
            yield table(f"{title}: `{part}`", header, rows)


def _cells(folders: Sequence[Path], part: Part, ours: Scan, peers: Sequence[Scan]) -> Iterator[object]:
    yield len(folders)
    for scan in (ours, *peers):
        results = [scan.results[folder] for folder in folders]
        yield share(sum(each.blocked for each in results), len(results), part)
        yield share(sum(each.flagged for each in results), len(results), part)
        yield sum(each.verdict is Verdict.INCOMPLETE for each in results)
    for peer in peers:
        yield sum(peer.results[folder].flagged and not ours.results[folder].flagged for folder in folders)


def false_alarms(cases: Sequence[Case], scan: Scan) -> str:
    results = [scan.results[case.path] for case in cases if case.part is Part.STUDY and not case.harmful]
    blocks = Counter(rule for each in results for rule in each.blocking)
    reviews = Counter(rule for each in results for rule in each.reviewing - each.blocking)
    rules = sorted(blocks | reviews, key=lambda rule: (-blocks[rule], -reviews[rule], rule))
    return table(
        "Rules behind the false alarms: `study`",
        ["Rule", "Harmless skills blocked", "Sent to review"],
        [[f"`{rule}`", blocks[rule], reviews[rule]] for rule in rules],
    )


def agreement(scan: Scan, recorded: Path) -> str:
    """Compares a peer's verdicts with an earlier record, whose `id` is the name of the folder above a skill's."""
    with recorded.open(encoding="utf-8-sig", newline="") as lines:
        verdicts = {row.get("id"): row.get(scan.scanner.lower()) for row in csv.DictReader(lines, delimiter="\t")}
    pairs = Counter(
        (verdicts.get(folder.parent.name) or "not recorded", result.verdict) for folder, result in scan.results.items()
    )
    rows = [[before, now, count] for (before, now), count in sorted(pairs.items())]
    return table(f"{scan.scanner} against {recorded.name}", ["Recorded", "This run", "Skills"], rows)
