"""The pipeline: snapshot, static pass, sandbox run, rules, verdict."""

import os
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from skillscan.detect.report import build_report, cut_short, scanner_of
from skillscan.detect.rules import RuleSet, load_rules
from skillscan.model.errors import SandboxUnavailable, UsageError
from skillscan.model.passes import Analysis, RunResult
from skillscan.model.report import Pass, Report, Scanner, SkillReport
from skillscan.model.skill import Skill
from skillscan.sources.discover import Candidate, discover
from skillscan.sources.snapshot import snapshot
from skillscan.static.analyse import analyse
from skillscan.static.signatures import Signatures
from skillscan.workers import Progress, run_in_workers

STATIC_SECONDS = 300
SANDBOX_SECONDS = 900  # a backstop: the sandbox has shorter limits of its own

StrPath = str | os.PathLike[str]


@dataclass(frozen=True, slots=True)
class Options:
    static_only: bool = False
    sandbox: str = "auto"
    jobs: int | None = None
    rules: tuple[Path, ...] = ()  # folders of the caller's own rules


def audit(
    *targets: StrPath,
    static_only: bool = False,
    sandbox: str = "auto",
    jobs: int | None = None,
    rules: StrPath | Sequence[StrPath] = (),
) -> Report:
    """Audits every skill in the targets: folders, SKILL.md files, plugins or archives.

    `rules` is a folder, or several, of rules to apply beside the shipped ones. Raises `UsageError` if one of those is
    broken, or a target holds nothing to audit. Any other trouble is in the report, as `incomplete`.
    """
    folders = [rules] if isinstance(rules, str | os.PathLike) else rules
    options = Options(static_only, sandbox, jobs, tuple(map(Path, folders)))
    skills = audit_each([os.fspath(each) for each in targets], options)
    return Report(scanner=scanner(options), skills=list(skills))


def scanner(options: Options) -> Scanner:
    return scanner_of(load_rules(*options.rules))


@dataclass(frozen=True, slots=True)
class AuditStream:
    """Reports in the order of their skills, each as soon as it is ready."""

    candidates: list[Candidate]
    options: Options
    rules: RuleSet

    @property
    def total(self) -> int:
        return len(self.candidates)

    def __iter__(self) -> Iterator[SkillReport]:
        cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
        start = partial(_auditor, self.options, self.rules)
        results = run_in_workers(
            self.candidates, start, processes=self.options.jobs or cores, first_seconds=STATIC_SECONDS
        )
        with closing(results):
            for done in results:
                report = SkillReport.model_validate_json(done.payload) if done.payload else None
                yield (
                    report if report and not done.failure else cut_short(done.job, report, done.failure or "no result")
                )


def audit_each(targets: Sequence[str | Path], options: Options) -> AuditStream:
    if options.jobs is not None and options.jobs < 1:
        raise UsageError("jobs must be at least 1")
    if options.sandbox not in ("auto", "bwrap"):
        raise UsageError(f"there is no sandbox named {options.sandbox!r}; choose auto or bwrap")
    rules = load_rules(*options.rules)
    return AuditStream(list(discover(targets)), options, rules)


@contextmanager
def _auditor(options: Options, rules: RuleSet) -> Iterator[Callable[[Candidate], Iterator[Progress]]]:
    """Runs in a worker. The sandbox opens first, so that its recorder starts while the static pass reads."""
    if options.static_only:
        yield partial(_audit_one, rules, Signatures(rules.signatures), None)
        return
    from skillscan.agents.plain import run_plain  # late: a static audit starts a tenth faster without them
    from skillscan.sandbox import open_sandbox

    with open_sandbox(options.sandbox) as sandbox:
        signatures = Signatures(rules.signatures)
        yield partial(_audit_one, rules, signatures, partial(run_plain, sandbox=sandbox, signatures=signatures))


def _audit_one(
    rules: RuleSet,
    signatures: Signatures,
    run: Callable[[Skill, Analysis], list[RunResult]] | None,
    candidate: Candidate,
) -> Iterator[Progress]:
    skill = snapshot(candidate)
    analysis = analyse(skill, signatures)
    report = partial(build_report, skill, analysis, rules)
    if run is None:
        yield _progress(report(Pass(name="sandbox", status="skipped")))
        return
    # Sent ahead, so that the static findings stand whatever becomes of the run.
    yield _progress(report(_sandbox_pass("did not finish")))
    try:
        runs = run(skill, analysis)
    except SandboxUnavailable as error:
        yield _progress(report(_sandbox_pass(str(error))))
    else:
        yield _progress(report(_sandbox_pass(next((each.failure for each in runs if each.failure), None)), runs))


def _sandbox_pass(failure: str | None) -> Pass:
    return Pass(name="sandbox", status="failed" if failure else "complete", reason=failure or "")


def _progress(report: SkillReport) -> Progress:
    return Progress(report.model_dump_json().encode(), SANDBOX_SECONDS)
