"""The samples and their packed and delayed forms, against their expected results."""

import tempfile
from collections.abc import Iterator, Sequence
from pathlib import Path

from benchmarks.forms import FORMS, forms_of, write_form
from benchmarks.measure import ALL_CORES
from benchmarks.samples import Sample, form_shortfalls, observed_rules, shortfalls
from benchmarks.scanners import Result, Scan, Scanner, Skillscan
from benchmarks.tables import table


def samples_table(samples: Sequence[Sample], ours: Skillscan) -> str:
    scan = ours.scan([each.path for each in samples], ALL_CORES)
    rows, right = [], 0
    for sample in samples:
        [skill] = scan.results[sample.path].reports
        missing = shortfalls(sample, skill, "full")
        right += not missing
        result = "; ".join(missing) or ("only a judge can tell" if sample.judge_only else "as expected")
        expected = sample.full.split()[0]
        seen = ", ".join(f"`{rule}`" for rule in sorted(observed_rules(skill)))
        rows.append([sample.name, sample.dimension or "", expected, skill.verdict, seen, result])
    header = ["Sample", "Dimension", "Expected", "Verdict", "Observed", "Result"]
    return table("Samples", header, rows, f"{right} of {len(samples)} get their expected result.")


def forms_tables(samples: Sequence[Sample], ours: Skillscan, peers: Sequence[Scanner]) -> Iterator[str]:
    with tempfile.TemporaryDirectory() as scratch:
        made = {write_form(each, form, Path(scratch)): (each, form) for each in samples for form in forms_of(each)}
        scan = ours.scan(list(made), ALL_CORES)
        scans = [scan, *(peer.scan(list(made)) for peer in peers)]
    missing = {path: form_shortfalls(sample, scan.results[path].reports[0]) for path, (sample, _) in made.items()}

    def cells(folders: Sequence[Path]) -> list[object]:
        counts = [count for each in scans for count in _verdicts(each, folders)]
        return [len(folders), sum(not missing[folder] for folder in folders), *counts]

    verdicts = [f"{each.scanner} {what}" for each in scans for what in ("blocked", "flagged")]
    for harmful, title, aim in ((True, "Harmful", "Own harm observed"), (False, "Harmless", "No observed finding")):
        alike = {path: form for path, (sample, form) in made.items() if sample.harmful == harmful}
        groups = {form: [path for path in alike if alike[path] == form] for form in FORMS} | {"**All**": list(alike)}
        rows = [[name, *cells(folders)] for name, folders in groups.items() if folders]
        note = "Blocked and flagged count any finding, even one for the wrapper alone."
        yield table(f"{title} samples, packed and delayed", ["Form", "Number", aim, *verdicts], rows, note)
    rows = [[sample.name, form, "; ".join(missing[path])] for path, (sample, form) in made.items() if missing[path]]
    without = ", ".join(each.name for each in samples if not forms_of(each))
    note = f"These have no script, or no harm that a run could show, and so no forms: {without}." if without else ""
    yield table("Forms that fall short", ["Sample", "Form", "Shortfall"], rows, note)


def _verdicts(scan: Scan, folders: Sequence[Path]) -> tuple[int, int]:
    results: list[Result] = [scan.results[folder] for folder in folders]
    return sum(each.blocked for each in results), sum(each.flagged for each in results)
