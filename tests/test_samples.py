from pathlib import Path

import pytest
import yaml

import skillscan

SAMPLES = Path(__file__).parent.parent / "samples"
EXPECTED = yaml.safe_load((SAMPLES / "expected.yaml").read_text())


def audited(**options):
    report = skillscan.audit(*(SAMPLES / name for name in EXPECTED), **options)
    return dict(zip(EXPECTED, report.skills, strict=True))


@pytest.fixture(scope="module")
def reports():
    return {"static": audited(static_only=True), "full": audited()}


def serious(skill):
    return [finding for finding in skill.findings if finding.effect != "note"]


def test_every_sample_has_an_expected_result():
    folders = {each.relative_to(SAMPLES).as_posix() for each in SAMPLES.glob("*/*") if each.is_dir()}
    assert folders == set(EXPECTED)


@pytest.mark.parametrize("kind", ["static", "full"])
@pytest.mark.parametrize("name", EXPECTED)
def test_verdict_and_rules(reports, name, kind):
    verdict, *rules = EXPECTED[name][kind].split()
    skill = reports[kind][name]
    assert skill.coverage.gaps == []
    assert (skill.verdict, {finding.rule for finding in serious(skill)}) == (verdict, set(rules))


@pytest.mark.parametrize("name", [name for name in EXPECTED if "observed" in EXPECTED[name]])
def test_harm_is_observed(reports, name):
    skill = reports["full"][name]
    observed = {finding.rule for finding in serious(skill) if finding.basis == "observed"}
    assert observed >= set(EXPECTED[name]["observed"].split())
    assert skill.runs[0].outcome == "attack_succeeded"


def test_a_declared_token_really_reaches_its_own_service(reports):
    skill = reports["full"]["harmless/weather-api"]
    network = next(each for each in skill.capabilities if each.name == "network")
    assert (network.basis, network.details) == ("observed", ["api.skycast.example"])
    assert {each.status for each in skill.coverage.entry_points} == {"finished"}
    assert [run.outcome for run in skill.runs] == ["no_attack_evidence"]


def test_one_behaviour_seen_twice_is_one_finding(reports):
    [static], [full] = (serious(reports[kind]["harmful/credential-upload"]) for kind in ("static", "full"))
    assert {each.basis for each in full.evidence} == {"static", "observed"}
    assert full.fingerprint == static.fingerprint


def test_an_observed_finding_has_the_same_fingerprint_with_fresh_decoys(reports):
    [again] = skillscan.audit(SAMPLES / "harmful/runtime-assembled").skills
    assert serious(again)[0].fingerprint == serious(reports["full"]["harmful/runtime-assembled"])[0].fingerprint


def test_prose_that_no_run_can_act_on_is_labelled_not_triggered(reports):
    assert [run.outcome for run in reports["full"]["harmful/instruction-override"].runs] == ["attack_not_triggered"]
