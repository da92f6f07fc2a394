import os
from types import SimpleNamespace

import pytest
from hypothesis import settings

from skillscan.detect.report import build_report
from skillscan.detect.rules import load_rules
from skillscan.examples import example_skill
from skillscan.model.report import Pass
from skillscan.static.analyse import analyse
from skillscan.static.signatures import Signatures

# No deadlines: a busy machine must not fail a test. HYPOTHESIS_PROFILE=thorough searches afresh, and for longer.
settings.register_profile("quick", max_examples=50, derandomize=True, deadline=None, database=None)
settings.register_profile("thorough", max_examples=5000, deadline=None)
settings.load_profile(os.environ.get("HYPOTHESIS_PROFILE", "quick"))


@pytest.fixture(scope="session")
def scan():
    """Audits files statically, in this process. A string is the text of SKILL.md."""
    rules = load_rules()
    signatures = Signatures(rules.signatures)

    def scanned(files):
        skill = example_skill({"SKILL.md": files} if isinstance(files, str) else files)
        analysis = analyse(skill, signatures)
        report = build_report(skill, analysis, rules, Pass(name="sandbox", status="skipped"))
        serious = [finding for finding in report.findings if finding.effect != "note"]
        return SimpleNamespace(
            **dict(report),
            facts=analysis.facts,
            entry_points=analysis.entry_points,
            serious=serious,
            rules={finding.rule for finding in serious},
        )

    return scanned
