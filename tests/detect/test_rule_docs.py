import runpy

import pytest

from skillscan.detect.rules import Pattern, Rule
from skillscan.model.facts import Action, Voice
from skillscan.reference.hosts import HostKind
from tests.support import ROOT


def test_the_reference_is_in_step_with_the_rules():
    script = runpy.run_path(str(ROOT / "scripts/rule_reference.py"))

    assert script["PAGE"].read_text() == script["page"](), "run .venv/bin/python scripts/rule_reference.py"


@pytest.mark.parametrize(
    "names",
    [Rule.model_fields.keys() - {"name", "path"}, Pattern.model_fields, Action, Voice, HostKind],
    ids=["rule keys", "pattern keys", "actions", "voices", "host kinds"],
)
def test_the_guide_names_all_that_a_rule_can_use(names):
    guide = (ROOT / "docs/rules.md").read_text()

    assert [name for name in names if f"`{name}`" not in guide] == []
