"""`skillscan rules`."""

from __future__ import annotations

import sys
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

import click

from skillscan.cli.exits import Status
from skillscan.cli.options import rules_option
from skillscan.model.errors import UsageError
from skillscan.reports.visible import visible, visible_lines

if TYPE_CHECKING:
    from skillscan.detect.rules import Rule
    from skillscan.reports.style import Style


@click.group()
def rules() -> None:
    """List the rules, explain one, or test your own."""


@rules.command("list")
@rules_option
def list_rules(folders: tuple[Path, ...]) -> None:
    """List each rule with its severity and title."""
    from skillscan.cli.output import print_lines, stdout, style_for
    from skillscan.detect.rules import load_rules

    style = style_for(stdout())
    loaded = sorted(load_rules(*folders).rules, key=lambda rule: rule.name)
    width = max(len(rule.name) for rule in loaded)
    for rule in loaded:
        print_lines(style.hang(f"{rule.name:<{width}}  {rule.severity:<8}  ", "strong", [rule.title]))


@rules.command()
@click.argument("name")
@rules_option
def show(name: str, folders: tuple[Path, ...]) -> None:
    """Explain the rule NAME, with its tags, fix and examples."""
    from difflib import get_close_matches

    from skillscan.cli.output import print_lines, stdout, style_for
    from skillscan.detect.rules import load_rules
    from skillscan.detect.violations import policy_rules
    from skillscan.flows.skills.rules import flow_rules

    by_name = policy_rules() | {rule.name: rule for rule in (*flow_rules().rules, *load_rules(*folders).rules)}
    if name not in by_name:
        close = get_close_matches(name, by_name)
        hint = f"Did you mean {' or '.join(close)}?" if close else "`skillscan rules list` names them all."
        raise UsageError(f"there is no rule named {name}. {hint}")
    print_lines(_explained(by_name[name], style_for(stdout())))


@rules.command()
@click.argument("folder", type=click.Path(path_type=Path))
@rules_option
def test(folder: Path, folders: tuple[Path, ...]) -> None:
    """Check each rule in FOLDER against its own examples.

    \b
    Exit status:
      0  every example fits
      1  an example does not fit
      2  a wrong call, or a rule that does not load
      3  an example needs the sandbox, and there is none
    """
    from skillscan.cli.output import print_lines, stdout, style_for
    from skillscan.examples import check_folder

    style = style_for(stdout())
    passed = failed = 0
    for rule, problems in check_folder(folder, folders):
        if not rule.patterns:
            print_lines([f"skip  {rule.name}: only a judge can find it"])
            continue
        label = style.paint("block", "FAIL") if problems else style.paint("pass", "ok  ")
        print_lines([f"{label}  {rule.name}", *(f"      {visible(problem)}" for problem in problems)])
        passed, failed = passed + (not problems), failed + bool(problems)
    print_lines([f"{passed} passed, {failed} failed"])
    sys.exit(Status.FINDINGS if failed else Status.OK)


def _explained(rule: Rule, style: Style) -> Iterator[str]:
    from skillscan.reference.taxonomies import taxonomies
    from skillscan.reports.wording import named_tags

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
