"""From what the caller names to the candidates of an audit."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from skillscan.model.options import Options
from skillscan.sources.candidate import Candidate
from skillscan.sources.discover import discover


@contextmanager
def open_targets(targets: Sequence[str | Path], options: Options) -> Iterator[list[Candidate]]:
    yield list(discover(targets))
