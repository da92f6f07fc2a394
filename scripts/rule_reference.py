"""Writes docs/rule-reference.md from the shipped rules: `.venv/bin/python scripts/rule_reference.py`."""

import re
from collections.abc import Iterator
from pathlib import Path

from skillscan.data import RULES
from skillscan.detect.policy import effect_of
from skillscan.detect.rules import Rule, load_rules
from skillscan.model.report import Confidence, Dimension
from skillscan.reference.taxonomies import taxonomies
from skillscan.reports.wording import named_tags

PAGE = Path(__file__).parents[1] / "docs" / "rule-reference.md"
INTRODUCTION = """\
# Rule reference

`scripts/rule_reference.py` makes this page from `rules/`. `skillscan rules show NAME` adds a rule's examples, and
[Rules](rules.md) explains how to write one. The effects are those of a rule's patterns when code does the thing or
prose orders it; a quotation or a prohibition [counts for less](rules.md#voices).
"""


def page() -> str:
    order = list(Dimension)
    rules = sorted(load_rules().rules, key=lambda rule: (order.index(rule.dimension), rule.name))
    lines = [INTRODUCTION, "| Rule | Dimension | Severity | Effect |", "|---|---|---|---|"]
    lines += [
        f"| [{each.name}](#{each.name}) | {each.dimension} | {each.severity} | {effects(each)} |" for each in rules
    ]
    lines += [line for rule in rules for line in section(rule)]
    return "\n".join([*lines, "", "---", "", prose(taxonomies().notice), ""])


def confidences(rule: Rule) -> list[Confidence]:
    used = {pattern.confidence or rule.confidence for pattern in rule.patterns} or {rule.confidence}
    return [each for each in Confidence if each in used]


def effects(rule: Rule) -> str:
    return " or ".join(dict.fromkeys(effect_of(rule.severity, each) for each in confidences(rule)))


def section(rule: Rule) -> Iterator[str]:
    yield from ("", f"## {rule.name}", "", f"**{prose(rule.title)}.** {prose(rule.description)}", "")
    yield f"- Rated: {rule.severity} severity, {' or '.join(confidences(rule))} confidence"
    yield f"- Fix: {prose(rule.fix)}"
    if rule.judge:
        yield f"- A [judge](models.md) is asked whether the skill would: {prose(rule.judge)}"
    if rule.replaces:
        yield f"- Replaces: {', '.join(f'[{name}](#{name})' for name in sorted(rule.replaces))}"
    yield from (f"- {title}: {'; '.join(tags)}" for title, tags in named_tags(rule.tags).items() if tags)
    source = f"rules/{rule.path.relative_to(RULES).as_posix()}"
    yield f"- Source: [{source}](../{source})"


def prose(text: str) -> str:
    """On one line, with what Markdown would take for markup escaped, except in code spans."""
    return re.sub(r"(`[^`]*`)|[<*~]", lambda found: found[1] or f"\\{found[0]}", " ".join(text.split()))


if __name__ == "__main__":
    PAGE.write_text(page(), encoding="utf-8")
