"""What a skill can do, and how much of it was examined."""

from collections.abc import Iterator

from skillscan.model.facts import Basis
from skillscan.model.report import Coverage, EntryPointResult, EntryStatus, FileEntry, Run, SkillReport
from skillscan.reports.outcomes import outcome_rows
from skillscan.reports.style import ROW_INDENT, Style, aligned, where
from skillscan.reports.visible import visible
from skillscan.reports.wording import files_examined

_RUN_HEADINGS = ("agent", "mode", "model", "use", "after removal")
_UNEXAMINED = {"remote-code": "remote code", "dependency": "dependencies", "file": "files", "run": "runs left out"}


def capabilities(skill: SkillReport, style: Style) -> list[str]:
    lines = []
    for each in skill.capabilities:
        details = ", ".join(style.few([visible(detail, 80) for detail in each.details], 4))
        observed = " [observed]" if each.basis is Basis.OBSERVED else ""
        lines.append(f"{visible(each.name)}{': ' if details else ''}{details}{observed}")
    return style.row("capabilities", lines)


def uses(skill: SkillReport, style: Style) -> list[str]:
    """What the runs used, with what the skill never mentions first."""
    lines = []
    for claim in ("unmentioned", "documented", "declared"):
        if names := [visible(each.name, 80) for each in skill.uses if each.claim == claim]:
            lines.append(f"{claim}: {', '.join(style.few(names, 4))}")
    return style.row("used", lines)


def coverage(skill: SkillReport, style: Style) -> Iterator[str]:
    covered = skill.coverage
    yield from style.row("files", _files(covered.files, style))
    yield from _runs(skill.runs, style)
    if style.verbose:
        finished = [_command(each) for each in covered.entry_points if each.status is EntryStatus.FINISHED]
        yield from style.row("finished", finished)
    unfinished = [_command(each) for each in covered.entry_points if each.status is not EntryStatus.FINISHED]
    yield from style.row("unfinished", style.few(unfinished, 3))
    if covered.stood_in:
        stood_in = [f"{visible(each.name, 80)} ({visible(each.kind)})" for each in covered.stood_in]
        yield from style.row("stood in for", [", ".join(style.few(stood_in, 4))])
    yield from style.row("not examined", _unexamined(covered, style))
    if style.verbose:
        yield from style.row("digest", [visible(skill.digest)])


def _files(files: list[FileEntry], style: Style) -> Iterator[str]:
    yield files_examined(files)
    if style.verbose:
        for each in files:
            yield f"{visible(each.path)}: {visible(', '.join(each.examined_by) or each.reason)}"


def _runs(runs: list[Run], style: Style) -> Iterator[str]:
    """A line for each, or a table once harnesses make them many."""
    if all(run.agent == "plain" for run in runs):
        scripted = [run for run in runs if not run.task]  # text_models tells of the others
        lines = [f"{run.agent} agent, {run.model} model, in {run.backend}: {run.outcome}" for run in scripted]
        yield from style.row("run", map(visible, lines))
        return
    headings, *body = aligned([_RUN_HEADINGS, *([visible(cell, 80) for cell in row] for row in outcome_rows(runs))])
    yield style.paint("strong", "  runs".ljust(ROW_INDENT) + headings)
    yield from (" " * ROW_INDENT + line for line in body)
    reasons = [f"{run.agent}, {run.mode}: {run.reason}" for run in runs if run.reason]
    yield from style.row("inconclusive", map(visible, reasons))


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
