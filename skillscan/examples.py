"""Checks a rule against its own examples."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import nullcontext
from dataclasses import replace
from pathlib import Path

from skillscan.agents.plain import run_plain
from skillscan.agents.stages import Subject
from skillscan.detect.findings import find
from skillscan.detect.pinning import pinned
from skillscan.detect.rules import Rule, RuleSet, load_rules, rule_files
from skillscan.model.report import Confidence, Effect, Finding
from skillscan.model.skill import Skill, Skipped
from skillscan.sandbox import Sandbox, SandboxUnavailable, open_sandbox
from skillscan.sources.snapshot import skill_from_files
from skillscan.static.analyse import analyse
from skillscan.static.signatures import Signatures

_LINK = "-> "  # a file whose text starts so stands for a link
_MANIFEST = "---\nname: example\ndescription: An example.\n---\n"


def example_skill(files: Mapping[str, str | bytes]) -> Skill:
    links = {
        path: text[len(_LINK) :] for path, text in files.items() if isinstance(text, str) and text.startswith(_LINK)
    }
    skill = skill_from_files({"SKILL.md": _MANIFEST} | {path: files[path] for path in files.keys() - links.keys()})
    skipped = (Skipped(path, "a link out of the skill", False, target) for path, target in links.items())
    return replace(skill, skipped=(*skill.skipped, *skipped))


def check_folder(folder: Path, others: Sequence[Path] = ()) -> Iterator[tuple[Rule, list[str]]]:
    """Each rule of the folder with its failures. The shipped rules and `others` take part, as in an audit."""
    rules = load_rules(folder, *others)
    names = {path.stem for path in rule_files(folder)}
    own = [rule for rule in rules.rules if rule.name in names]
    with open_sandbox() if any(rule.examples.run for rule in own) else nullcontext() as sandbox:
        for rule in own:
            yield rule, list(failures(rule, rules, sandbox))


def failures(rule: Rule, rules: RuleSet, sandbox: Sandbox | None) -> Iterator[str]:
    """A clean example may still be noted, at low confidence, as a mention or a prohibition."""
    if not rule.patterns:  # only a judge could find it
        return
    if rule.examples.run and sandbox is None:
        raise SandboxUnavailable(f"the examples of {rule.name} need a sandbox", "run `skillscan doctor`")
    signatures = Signatures(rules.signatures)
    for should_match, kind, examples in ((True, "match", rule.examples.match), (False, "clean", rule.examples.clean)):
        for number, files in enumerate(examples, 1):
            skill = example_skill(files)
            analysis = analyse(skill, signatures)
            runs = run_plain(Subject(skill, analysis, sandbox, signatures)) if sandbox and rule.examples.run else []
            runs = pinned(skill, analysis.facts, runs)
            found = [each for each in find(skill, analysis.facts, runs, rules) if each.rule == rule.name]
            if any(map(_counts, found)) != should_match:
                yield f"{kind} example {number} {_result(found)}"
            elif not should_match and runs and runs[0].failure:
                yield f"{kind} example {number} proves nothing, as its run failed: {runs[0].failure}"


def _result(found: Sequence[Finding]) -> str:
    if not found:
        return "gave no finding"
    return f"gave{'' if _counts(found[0]) else ' only a note of low confidence'}: {found[0].message}"


def _counts(finding: Finding) -> bool:
    return finding.confidence is not Confidence.LOW or finding.effect is not Effect.NOTE
