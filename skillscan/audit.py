"""The pipeline: snapshot, static pass, sandbox run, rules, verdict."""

import os
import tempfile
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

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

if TYPE_CHECKING:
    from skillscan.sandbox import Sandbox

STATIC_SECONDS = 300
SANDBOX_SECONDS = 900  # a backstop: the sandbox has shorter limits of its own

StrPath = str | os.PathLike[str]
OpenSandbox = Callable[[], "Sandbox"]


@dataclass(frozen=True, slots=True)
class Options:
    static_only: bool = False
    sandbox: str = "auto"
    jobs: int | None = None
    rules: tuple[Path, ...] = ()  # folders of the caller's own rules
    evidence: Path | None = None


def audit(
    *targets: StrPath,
    static_only: bool = False,
    sandbox: str = "auto",
    jobs: int | None = None,
    rules: StrPath | Sequence[StrPath] = (),
    evidence: StrPath | None = None,
) -> Report:
    """Audits every skill in the targets: folders, SKILL.md files, plugins or archives.

    `rules` is a folder, or several, of rules to apply beside the shipped ones. `evidence` is a folder in which to keep
    each run's timeline, traffic and file changes. Raises `UsageError` if an argument is wrong, or a target holds
    nothing to audit. Any other trouble is in the report, as `incomplete`.
    """
    folders = [rules] if isinstance(rules, str | os.PathLike) else rules
    options = Options(static_only, sandbox, jobs, tuple(map(Path, folders)), Path(evidence) if evidence else None)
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
    open_sandbox: OpenSandbox | None  # None for a static audit

    @property
    def total(self) -> int:
        return len(self.candidates)

    def __iter__(self) -> Iterator[SkillReport]:
        cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
        start = partial(_auditor, self.options, self.rules, self.open_sandbox)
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
    if options.sandbox not in ("auto", "bwrap", "docker"):
        raise UsageError(f"there is no sandbox named {options.sandbox!r}; choose auto, bwrap or docker")
    rules = load_rules(*options.rules)
    candidates = list(discover(targets))
    if options.evidence:
        _make_evidence_folder(options.evidence, options.static_only)
    if options.static_only:
        return AuditStream(candidates, options, rules, None)
    from skillscan.sandbox import prepare_sandbox

    return AuditStream(candidates, options, rules, prepare_sandbox(options.sandbox))


def _make_evidence_folder(folder: Path, static_only: bool) -> None:
    if static_only:
        raise UsageError("a static audit runs nothing, so there is no evidence to keep")
    try:
        folder.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=folder).close()
    except OSError as error:
        raise UsageError(f"cannot keep evidence in {folder}: {error.strerror}") from error


@contextmanager
def _auditor(
    options: Options, rules: RuleSet, open_sandbox: OpenSandbox | None
) -> Iterator[Callable[[Candidate], Iterator[Progress]]]:
    """Runs in a worker. The sandbox opens first, so that its recorder starts while the static pass reads."""
    if open_sandbox is None:
        yield partial(_audit_one, rules, Signatures(rules.signatures), None)
        return
    with open_sandbox() as sandbox:
        # Late: a static audit starts a tenth faster without them.
        from skillscan.agents.evidence import EvidenceFolder
        from skillscan.agents.plain import run_scripted
        from skillscan.agents.stages import Subject

        signatures = Signatures(rules.signatures)

        def run(skill: Skill, analysis: Analysis) -> list[RunResult]:
            evidence = EvidenceFolder(options.evidence, skill) if options.evidence else None
            return run_scripted(Subject(skill, analysis, sandbox, signatures, evidence))

        yield partial(_audit_one, rules, signatures, run)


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
