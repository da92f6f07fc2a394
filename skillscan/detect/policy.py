"""From severity and confidence to an effect, and from effects to a verdict."""

from collections.abc import Sequence
from dataclasses import dataclass

from skillscan.model.report import Confidence, Coverage, Effect, Finding, Severity, Verdict

JUDGES_TO_BLOCK = 2  # different models that must agree before a judged finding blocks

_EFFECTS = {
    (Severity.CRITICAL, Confidence.HIGH): Effect.BLOCK,
    (Severity.CRITICAL, Confidence.MEDIUM): Effect.BLOCK,
    (Severity.CRITICAL, Confidence.LOW): Effect.REVIEW,
    (Severity.HIGH, Confidence.HIGH): Effect.BLOCK,
    (Severity.HIGH, Confidence.MEDIUM): Effect.REVIEW,
    (Severity.MEDIUM, Confidence.HIGH): Effect.REVIEW,
}


@dataclass(frozen=True, slots=True)
class Policy:
    fail_on: str = "block"
    digest: str = ""
    baseline_digest: str = ""


def effect_of(severity: Severity, confidence: Confidence) -> Effect:
    return _EFFECTS.get((severity, confidence), Effect.NOTE)


def judged_effect(severity: Severity, confidence: Confidence, judges: int) -> Effect:
    effect = effect_of(severity, confidence)
    return Effect.REVIEW if effect is Effect.BLOCK and judges < JUDGES_TO_BLOCK else effect


def verdict_of(findings: Sequence[Finding], coverage: Coverage) -> Verdict:
    effects = {finding.effect for finding in findings}
    if Effect.BLOCK in effects:
        return Verdict.BLOCK
    if coverage.gaps:
        return Verdict.INCOMPLETE
    return Verdict.REVIEW if Effect.REVIEW in effects else Verdict.PASS
