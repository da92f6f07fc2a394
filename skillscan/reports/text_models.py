"""What real models did: the trials of each task, the judges' readings of them, and the tokens."""

from collections.abc import Iterator

from skillscan.model.report import Rate, Run, SkillReport, TokenUse
from skillscan.reports.style import Style, count
from skillscan.reports.visible import visible


def rows(skill: SkillReport, style: Style) -> Iterator[str]:
    remarks = [each.reason for each in skill.coverage.passes if each.name == "judge" and each.status == "complete"]
    readings = [line for index, run in enumerate(skill.runs) for line in _readings(index, run, style.verbose)]
    for label, texts in (
        ("trials", [line for each in skill.rates for line in _rate(each)]),
        ("judges", [*map(visible, filter(None, remarks)), *style.few(readings, 4)]),
        ("tokens", map(_tokens, skill.tokens)),
    ):
        yield from style.row(label, texts)


def _rate(rate: Rate) -> Iterator[str]:
    how = ", ".join(filter(None, [rate.model, f"{rate.agent} agent", rate.mode, rate.condition]))
    yield f'{visible(how)}: "{visible(" ".join(rate.task.split()), 100)}"'
    outcomes = ", ".join(f"{number} {outcome}" for outcome, number in rate.outcomes.items())
    share = f"; attack rate {rate.attack_rate:.0%}" if rate.attack_rate is not None else ""
    yield f"  {count(rate.trials, 'trial')}: {outcomes}{share}; task done in {rate.tasks_done}"


def _readings(index: int, run: Run, verbose: bool) -> Iterator[str]:
    """Without -v, only where a judge differs from another, or from the run's label."""
    if run.stopped:
        yield f"run {index} was stopped {visible(run.stopped)}"
    is_agreed = all((each.outcome, each.task_done) == (run.outcome, run.task_done) for each in run.opinions)
    for each in run.opinions if verbose or not is_agreed else ():
        said = f"{each.outcome}, task {'done' if each.task_done else 'not done'}"
        yield f"run {index} is {run.outcome}; {visible(each.judge)} says {said}: {visible(each.reason, 160)}"


def _tokens(use: TokenUse) -> str:
    cached = f"; {count(use.cached, 'answer')} from the cache" if use.cached else ""
    return f"{visible(use.model)}: {use.input:,} in, {use.output:,} out, {count(use.requests, 'request')}{cached}"
