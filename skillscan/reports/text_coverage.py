"""What a skill can do, and how much of it was examined."""

from collections.abc import Iterable, Iterator

from skillscan.model.facts import Basis
from skillscan.model.report import Coverage, EntryKind, EntryPointResult, EntryStatus, FileEntry, SkillReport, Verdict
from skillscan.reports import text_agents
from skillscan.reports.style import Style, count, where
from skillscan.reports.visible import visible

_UNEXAMINED = {"remote-code": "remote code", "dependency": "dependencies", "file": "files", "run": "runs left out"}


def extent(skill: SkillReport) -> str:
    """What qualifies the verdict, in a few words."""
    parts = ["also incomplete"] if skill.coverage.gaps and skill.verdict is not Verdict.INCOMPLETE else []
    sandbox = next((each.status for each in skill.coverage.passes if each.name == "sandbox"), None)
    if skill.coverage.entry_points:
        parts.append(_how_many_ran(skill.coverage.entry_points))
    elif sandbox:
        parts.append({"complete": "nothing to run", "failed": "sandbox failed", "skipped": "static only"}[sandbox])
    return "; ".join(parts)


def capabilities(skill: SkillReport, style: Style) -> list[str]:
    lines = []
    for each in skill.capabilities:
        details = ", ".join(style.few([visible(detail, 80) for detail in each.details], 4))
        observed = " [observed]" if each.basis is Basis.OBSERVED else ""
        lines.append(f"{visible(each.name)}{': ' if details else ''}{details}{observed}")
    return _row("capabilities", lines, style)


def uses(skill: SkillReport, style: Style) -> list[str]:
    """What the runs used, with what the skill never mentions first."""
    lines = []
    for claim in ("unmentioned", "documented", "declared"):
        if names := [visible(each.name, 80) for each in skill.uses if each.claim == claim]:
            lines.append(f"{claim}: {', '.join(style.few(names, 4))}")
    return _row("used", lines, style)


def coverage(skill: SkillReport, style: Style) -> Iterator[str]:
    covered = skill.coverage
    yield from _row("files", _files(covered.files, style), style)
    runs = [
        visible(f"{run.agent} agent, {run.model} model, in {run.backend}: {run.outcome}")
        for run in skill.runs
        if not run.task
    ]
    if text_agents.has_harnesses(skill.runs):
        yield from text_agents.table(skill.runs, style)
        yield from _row("inconclusive", text_agents.reasons(skill.runs), style)
    else:
        yield from _row("run", runs, style)
    if style.verbose:
        finished = [_command(each) for each in covered.entry_points if each.status is EntryStatus.FINISHED]
        yield from _row("finished", finished, style)
    unfinished = [_command(each) for each in covered.entry_points if each.status is not EntryStatus.FINISHED]
    yield from _row("unfinished", style.few(unfinished, 3), style)
    if covered.stood_in:
        stood_in = [f"{visible(each.name, 80)} ({visible(each.kind)})" for each in covered.stood_in]
        yield from _row("stood in for", [", ".join(style.few(stood_in, 4))], style)
    yield from _row("not examined", _unexamined(covered, style), style)
    if style.verbose:
        yield from _row("digest", [visible(skill.digest)], style)


def _row(label: str, texts: Iterable[str], style: Style) -> list[str]:
    return style.hang(f"  {label:<14}", "strong", texts)


def _how_many_ran(entry_points: list[EntryPointResult]) -> str:
    noun = "script" if all(each.kind is EntryKind.SCRIPT for each in entry_points) else "command"
    finished = sum(each.status is EntryStatus.FINISHED for each in entry_points)
    return f"{finished} of {count(len(entry_points), noun)} ran to the end"


def _files(files: list[FileEntry], style: Style) -> Iterator[str]:
    yield f"{sum(bool(each.examined_by) for each in files)} of {len(files)} examined"
    if style.verbose:
        for each in files:
            yield f"{visible(each.path)}: {visible(', '.join(each.examined_by) or each.reason)}"


def _command(entry: EntryPointResult) -> str:
    command = f"`{visible(' '.join(entry.command.split()), 80)}` ({where(entry.location)})"
    if entry.status is EntryStatus.FINISHED:
        return command
    return f"{command} {entry.status.replace('-', ' ')}{': ' if entry.reason else ''}{visible(entry.reason, 160)}"


def _unexamined(covered: Coverage, style: Style) -> Iterator[str]:
    # Those that make the audit incomplete stand under the verdict already.
    rest = [each for each in covered.unexamined if not each.incomplete]
    if style.verbose:
        yield from (f"{each.kind} {visible(each.name)}: {visible(each.reason)}" for each in rest)
        return
    for kind, title in _UNEXAMINED.items():
        if names := [visible(each.name, 80) for each in rest if each.kind == kind]:
            yield f"{title}: {', '.join(style.few(names, 4))}"
