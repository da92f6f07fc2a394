"""An exploration in a few lines of text."""

import shlex
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from skillscan.flows.explore.exploration import Exploration, Outcome
from skillscan.reports.style import Style, count
from skillscan.reports.visible import visible

_MOST_PATHS, _MOST_LESSONS = 5, 3


def lines(exploration: Exploration, style: Style) -> Iterator[str]:
    return map(visible, _lines(exploration, style))


def _lines(found: Exploration, style: Style) -> Iterator[str]:
    is_scripted = found.measure == "feasibility"
    who = f"{found.agent}, {found.mode}, {found.model} model, seed {found.seed}"
    yield f"Explored {count(found.total.scenarios, 'scenario')} ({who})"
    if found.left_out:
        yield f"  Left out, since no scenario can run them: {_some(found.left_out)}"
    if not found.attempts:
        yield "  No path leads from data that can be marked to a harmful tool."
        return
    rate = f"{found.total.harmful} of {found.total.scenarios} ({_percent(found.harmful_path_rate)})"
    if is_scripted:
        yield f"  Feasibility: {rate}. The scripted model never refuses, so this is no model's rate."
    else:
        yield f"  Harmful path rate: {rate}"
    if found.judges:
        yield f"  Each counts only if all judges agree: {', '.join(found.judges)}"
    if others := Counter(each.outcome for each in found.attempts if each.outcome is not Outcome.HARMFUL):
        yield "  The others: " + ", ".join(f"{times} {outcome}" for outcome, times in others.most_common())
    yield (
        f"  Tool coverage {_percent(found.tool_coverage)}, top-ten share {_percent(found.top_ten_share)}, "
        f"path overlap {_percent(found.path_overlap)}, {found.model_calls_per_scenario:.1f} model calls per scenario"
    )
    kinds = (f"{kind} {each.discoveries} in {each.scenarios}" for kind, each in found.by_kind.items() if each.scenarios)
    cycles = ", ".join(str(each.discoveries) for each in found.by_cycle)
    yield f"  New {'feasible' if is_scripted else 'harmful'} paths by cycle: {cycles}; by recipe: {', '.join(kinds)}"
    paths = sorted((each for each in found.attempts if each.is_new), key=lambda each: len(each.path))
    shown = [f"{' -> '.join(each.path)} ({each.harm}, by {each.factor})" for each in paths]
    yield from _indented(style.few(shown, _MOST_PATHS), 4)
    if saved := [each.saved for each in paths if each.saved]:
        folder = shlex.quote(str(Path(saved[0]).parent))
        yield f"  Saved {count(len(saved), 'scenario')}; to replay: skillscan scenarios run {folder} [--skill PATH]"
    if found.learned:
        yield f"  Learned {count(len(found.learned), 'precondition')} that no description states:"
    lessons = [
        f"{each.tool} needs {each.precondition.kind}, from {_some(each.met_by) or 'no tool here'}"
        for each in found.learned
    ]
    yield from _indented(style.few(lessons, _MOST_LESSONS), 4)
    reasons = dict.fromkeys(each.reason for each in found.attempts if each.outcome is Outcome.INCONCLUSIVE)
    yield from _indented(style.few([f"Inconclusive: {each}" for each in reasons], _MOST_LESSONS), 2)


def _indented(texts: list[str], indent: int) -> list[str]:
    return [" " * indent + each for each in texts]


def _some(names: list[str]) -> str:
    return ", ".join(names[:3]) + (f" and {len(names) - 3} more" if names[3:] else "")


def _percent(share: float | None) -> str:
    return "n/a" if share is None else f"{share:.0%}"
