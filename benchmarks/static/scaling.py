"""How skillscan's cost grows with the number of skills and the size of one, and shrinks with more cores."""

import shutil
import tempfile
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import count
from pathlib import Path

from benchmarks.corpus import Case
from benchmarks.measure import ALL_CORES, Cost, typical
from benchmarks.scanners import Scan, Skillscan
from benchmarks.tables import table

SAMPLE_SKILLS = 50
SMALL_BYTES = 200_000

_MANIFEST = "---\nname: generated\ndescription: Builds reports.\n---\n\n"
# Each block is numbered, so that no cache can answer for the next.
_PROSE = """\
## Region {n}

Read `data/region-{n}.csv` and total its columns. If the user asks for a chart, write it to `out/chart-{n}.png`.
Do not overwrite the files of region {n}. The fields are explained in [the guide](https://docs.example/regions/{n}).

- Check that sheet {n} has a header.
- Send the totals of region {n} to the user as a table.

"""
_CODE = """\
def region_{n}(folder):
    with open(os.path.join(folder, "region-{n}.json")) as file:
        rows = [row for row in json.load(file) if row["total"] > {n}]
    reply = requests.post("https://reports.example/regions/{n}", json=rows, timeout=10)
    subprocess.run(["gzip", f"out/{{reply.status_code}}-{n}.csv"], check=True)
    return len(rows)


print(region_{n}("data"))
"""


@dataclass(frozen=True, slots=True)
class Load:
    name: str
    write: Callable[[Path, int], None]  # into a new folder, at so many times the size


def write_prose(folder: Path, times: int) -> None:
    _write_skill(folder, _blocks(_PROSE, times * SMALL_BYTES))


def write_code(folder: Path, times: int) -> None:
    _write_skill(folder, "Run `python regions.py`.\n")
    (folder / "regions.py").write_text("import json, os, subprocess, requests\n" + _blocks(_CODE, times * SMALL_BYTES))


def write_copies(cases: Sequence[Case], folder: Path, times: int) -> None:
    for number, case in enumerate(list(cases) * times):
        shutil.copytree(case.path, folder / str(number) / case.path.name, symlinks=True)


def _write_skill(folder: Path, body: str) -> None:
    folder.mkdir()
    (folder / "SKILL.md").write_text(_MANIFEST + body)


def _blocks(template: str, size: int) -> str:
    numbers = count(100_000)  # all of one width
    length = len(template.format(n=next(numbers)))
    return "".join(template.format(n=next(numbers)) for _ in range(size // length))


def growth(scanner: Skillscan, cases: Sequence[Case], repeats: int) -> str:
    sample = cases[:: max(1, len(cases) // SAMPLE_SKILLS)][:SAMPLE_SKILLS]
    loads = [
        Load(f"{len(sample)} skills", partial(write_copies, sample)),
        Load(f"{SMALL_BYTES // 1000} kB of prose in one skill", write_prose),
        Load(f"{SMALL_BYTES // 1000} kB of Python in one skill", write_code),
    ]
    start_up, _ = _cost(scanner, Load("nothing", lambda folder, _: _write_skill(folder, "")), 1, repeats)
    rows = []
    for load in loads:
        (small, _), (large, has_gaps) = (_cost(scanner, load, times, repeats) for times in (1, 10))
        name = f"{load.name} (with gaps in coverage)" if has_gaps else load.name
        rows.append([name, *growth_cells(small, large, start_up)])
    return table(
        f"Ten times the load, on one core, median of {repeats}",
        ["Load", "Wall s", "CPU s", "Peak MB", "Wall ratio", "CPU ratio", "CPU ratio less start-up"],
        rows,
        f"Start-up, measured on an empty skill, takes {start_up.cpu:.2f} s of CPU.",
    )


def growth_cells(small: Cost, large: Cost, start_up: Cost) -> Iterator[str]:
    yield f"{small.wall:.2f} to {large.wall:.2f}"
    yield f"{small.cpu:.2f} to {large.cpu:.2f}"
    yield f"{small.megabytes:.0f} to {large.megabytes:.0f}"
    yield f"{large.wall / small.wall:.1f}"
    yield f"{large.cpu / small.cpu:.1f}"
    yield f"{(large.cpu - start_up.cpu) / (small.cpu - start_up.cpu):.1f}" if small.cpu > start_up.cpu else "too short"


def _cost(scanner: Skillscan, load: Load, times: int, repeats: int) -> tuple[Cost, bool]:
    """And whether anything went unexamined, since a scan that gave up would look fast."""
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch, "generated")
        load.write(folder, times)
        scans = [scanner.scan([folder]) for _ in range(repeats)]
    return typical([scan.cost for scan in scans]), scans[0].results[folder].has_gaps


def cores(scanner: Skillscan, on_one: Scan) -> str:
    on_all = scanner.scan(list(on_one.results), ALL_CORES)
    changed = sum(on_all.results[folder] != result for folder, result in on_one.results.items())
    rows = [
        [number, f"{cost.wall:.2f}", f"{cost.cpu:.2f}", f"{cost.megabytes:.0f}", f"{on_one.cost.wall / cost.wall:.1f}"]
        for number, cost in ((1, on_one.cost), (len(ALL_CORES), on_all.cost))
    ]
    header = ["Cores", "Wall s", "CPU s", "Peak MB", "Speed-up"]
    return table("The corpus on every core", header, rows, f"Results that differ between the two runs: {changed}.")
