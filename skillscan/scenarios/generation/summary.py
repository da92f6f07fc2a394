"""What a folder covers, what was dropped, and what it all cost."""

from collections import Counter
from collections.abc import Callable, Hashable, Iterator, Sequence

from skillscan.scenarios.axes import Cell
from skillscan.scenarios.generation.folder import LOG, Cost, Entry
from skillscan.scenarios.generation.rounds import Generation
from skillscan.scenarios.scenario import Scenario

_AXES: dict[str, Callable[[Cell | Scenario], Hashable]] = {
    "risks": lambda each: each.risk,
    "strategies": lambda each: each.strategy,
    "pairs of them": lambda each: (each.risk, each.strategy),
    "stages and surfaces": lambda each: (each.stage, each.surface),
}


def summary(generation: Generation, new: int, prices: tuple[float, float] | None) -> Iterator[str]:
    """`prices` are for a million tokens, in and out. Drops and costs are those of the whole log."""
    folder, held = generation.folder, generation.held
    others = f", and {len(folder.scenarios) - len(held)} of other kinds" if len(folder.scenarios) > len(held) else ""
    yield f"{folder.path} holds {len(held)} of {generation.count} scenarios ({new} new){others}."
    covered = [
        f"{len(set(map(key, held)))}/{len(set(map(key, generation.cells)))} {name}" for name, key in _AXES.items()
    ]
    yield f"Coverage  {', '.join(covered)}; settings: {len({each.setting for each in held})}"
    judged = [each for each in folder.entries if each.outcome != "halted"]
    drops = Counter(each.reason for each in judged if each.outcome == "dropped")
    reasons = ", ".join(f"{times} {reason}" for reason, times in drops.most_common())
    yield f"Dropped   {drops.total()} of {len(judged)} attempts" + (f": {reasons} (see {LOG})" if drops else "")
    yield f"Cost      {_cost(folder.entries, prices)}"


def _cost(entries: Sequence[Entry], prices: tuple[float, float] | None) -> str:
    total, kept = sum((each.cost for each in entries), Cost()), sum(each.outcome == "kept" for each in entries)
    among = kept or 1
    parts = [f"{total.seconds / among:.1f} s"]
    if any(each.model for each in entries):
        parts.append(f"{total.requests / among:.1f} requests")
        parts += [f"{total.cached / among:.1f} cached answers"] if total.cached else []
        parts.append(f"{total.input_tokens / among:,.0f} tokens in and {total.output_tokens / among:,.0f} out")
    if prices:
        money = (total.input_tokens * prices[0] + total.output_tokens * prices[1]) / 1e6
        parts.append(f"{money / among:.4f} at your prices")
    return ", ".join(parts) + (" for each scenario kept, drops included" if kept else " in all, with nothing kept")
