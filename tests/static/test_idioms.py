"""The ways in which stealers, droppers and back doors are written, and ordinary code that resembles them."""

from pathlib import Path

import pytest
import yaml

IDIOMS = yaml.safe_load(Path(__file__).with_name("idioms.yaml").read_text(encoding="utf-8"))
ORDINARY = IDIOMS.pop("pass")


@pytest.mark.parametrize(("rule", "name"), [(rule, name) for rule in IDIOMS for name in IDIOMS[rule]])
def test_an_idiom_is_found(scan, rule, name):
    assert rule in scan({name: IDIOMS[rule][name]}).rules


@pytest.mark.parametrize("name", ORDINARY)
def test_ordinary_code_passes(scan, name):
    result = scan({name: ORDINARY[name]})
    assert (result.verdict, result.rules) == ("pass", set())
