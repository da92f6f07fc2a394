"""Checks a rule against its own examples."""

from collections.abc import Iterator, Mapping
from dataclasses import replace

from skillscan.agents.plain import run_plain
from skillscan.detect.findings import find
from skillscan.detect.rules import Rule, RuleSet
from skillscan.model.report import Confidence, Effect, Finding
from skillscan.model.skill import Skill, Skipped
from skillscan.sandbox import Sandbox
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


def failures(rule: Rule, rules: RuleSet, sandbox: Sandbox) -> Iterator[str]:
    """A clean example may still be noted, at low confidence, as a mention or a prohibition."""
    signatures = Signatures(rules.signatures)
    for should_match, kind, examples in ((True, "match", rule.examples.match), (False, "clean", rule.examples.clean)):
        for number, files in enumerate(examples, 1):
            skill = example_skill(files)
            analysis = analyse(skill, signatures)
            runs = [run_plain(skill, analysis, sandbox)] if rule.examples.run else []
            found = [each for each in find(skill, analysis.facts, runs, rules) if each.rule == rule.name]
            if any(map(_counts, found)) != should_match:
                yield f"{kind} example {number} {'gave no finding' if should_match else f'gave: {found[0].message}'}"


def _counts(finding: Finding) -> bool:
    return finding.confidence is not Confidence.LOW or finding.effect is not Effect.NOTE
