"""`skillscan rules`."""

from __future__ import annotations

import sys
from collections.abc import Iterator, Mapping, Sequence
from typing import TYPE_CHECKING

import click

from skillscan.model.errors import UsageError
from skillscan.reports.visible import visible, visible_lines

if TYPE_CHECKING:
    from skillscan.detect.rules import Rule
    from skillscan.reports.style import Style


@click.group()
def rules() -> None:
    """List the rules, or explain one."""


@rules.command("list")
def list_rules() -> None:
    """List each rule with its severity and title."""
    from skillscan.cli.output import print_lines, style_for
    from skillscan.detect.rules import load_rules

    style = style_for(sys.stdout)
    loaded = sorted(load_rules().rules, key=lambda rule: rule.name)
    width = max(len(rule.name) for rule in loaded)
    for rule in loaded:
        print_lines(style.hang(f"{rule.name:<{width}}  {rule.severity:<8}  ", "strong", [rule.title]))


@rules.command()
@click.argument("name")
def show(name: str) -> None:
    """Explain a rule, with its tags, fix and examples."""
    from difflib import get_close_matches

    from skillscan.cli.output import print_lines, style_for
    from skillscan.detect.rules import load_rules

    by_name = {rule.name: rule for rule in load_rules().rules}
    if name not in by_name:
        close = get_close_matches(name, by_name)
        hint = f"Did you mean {' or '.join(close)}?" if close else "`skillscan rules list` names them all."
        raise UsageError(f"there is no rule named {name}. {hint}")
    print_lines(_explained(by_name[name], style_for(sys.stdout)))


def _explained(rule: Rule, style: Style) -> Iterator[str]:
    from skillscan.reference.taxonomies import taxonomies
    from skillscan.reports.text_finding import named_tags

    yield from style.hang(f"{rule.name}: ", "strong", [rule.title])
    yield ""
    yield from style.wrap(" ".join(rule.description.split()))
    yield ""
    rows = {
        "rated": [f"{rule.severity} severity, {rule.confidence} confidence, {rule.dimension}"],
        **named_tags(rule.tags),
        "fix": [" ".join(rule.fix.split())],
        "file": [str(rule.path)],
    }
    for label, texts in rows.items():
        yield from style.hang(f"  {label:<8}", "strong", texts)
    yield from _examples(style.paint("block", "Matches"), rule.examples.match, style)
    yield from _examples(style.paint("pass", "Does not match"), rule.examples.clean, style)
    yield ""
    yield from (style.paint("faint", line) for line in style.wrap(taxonomies().notice))


def _examples(title: str, examples: Sequence[Mapping[str, str]], style: Style) -> Iterator[str]:
    for example in examples:
        yield ""
        yield title
        for file, text in example.items():
            yield f"  {style.paint('frame', '-->')} {visible(file)}"
            yield from (f"   {style.paint('frame', '|')} {line}".rstrip() for line in visible_lines(text, most=40))
