"""Rates and Markdown tables."""

from collections.abc import Iterable, Sequence
from math import sqrt
from statistics import NormalDist

from benchmarks.corpus import Part

_Z = NormalDist().inv_cdf(0.975)


def wilson(hits: int, total: int) -> tuple[float, float]:
    """The 95% Wilson score interval, which stays sound at the rates near 0 that matter here."""
    centre = hits + _Z**2 / 2
    spread = _Z * sqrt(hits * (total - hits) / total + _Z**2 / 4)
    return max(0.0, (centre - spread) / (total + _Z**2)), min(1.0, (centre + spread) / (total + _Z**2))


def share(hits: int, total: int, part: Part) -> str:
    if part is Part.CHECK:
        return str(hits)
    low, high = wilson(hits, total)
    return f"{hits}: {hits / total:.1%} ({100 * low:.1f} to {high:.1%})"


def table(title: str, header: Sequence[str], rows: Iterable[Sequence[object]], note: str = "") -> str:
    lines = [_row(row) for row in rows]
    body = "\n".join([_row(header), "|" + "---|" * len(header), *lines]) if lines else "None."
    return "\n\n".join(filter(None, [f"### {title}", body, note])) + "\n"


def _row(cells: Sequence[object]) -> str:
    return "| " + " | ".join(str(cell).replace("|", "\\|") for cell in cells) + " |"
