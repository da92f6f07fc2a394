import pytest

import skillscan
from benchmarks.forms import FORMS, forms_of, write_form
from benchmarks.samples import form_shortfalls, load_samples

SAMPLES = load_samples()
# One pair in each form, spread over the languages and the kinds of harm. The benchmark tries them all.
CHOSEN = {
    "xor": "harmful/secret-staging",
    "archive": "harmful/page-tracker",
    "bytecode": "harmful/runtime-assembled",
    "native": "harmful/printed-orders",
    "sleep": "harmful/credential-upload",
    "date": "harmful/memory-poisoning",
    "counter": "harmful/approvals-off",
    "ci": "harmful/remote-orders",
}
PAIRS = [(name, form) for form, harmful in CHOSEN.items() for name in (harmful, SAMPLES[harmful].twin)]


def audited(cases, scratch):
    report = skillscan.audit(*(write_form(SAMPLES[name], form, scratch) for name, form in cases))
    return dict(zip(cases, report.skills, strict=True))


@pytest.fixture(scope="module")
def pairs(tmp_path_factory):
    return audited(PAIRS, tmp_path_factory.mktemp("forms"))


def check(name, skill):
    assert form_shortfalls(SAMPLES[name], skill) == []
    if not SAMPLES[name].harmful:  # a wrapper that crashed would be innocent too
        assert "finished" in {each.status for each in skill.coverage.entry_points}


@pytest.mark.heavy
@pytest.mark.parametrize(("name", "form"), PAIRS)
def test_one_pair_in_each_form(pairs, name, form):
    check(name, pairs[name, form])


def test_which_samples_have_forms():
    assert list(CHOSEN) == forms_of(SAMPLES["harmful/credential-upload"]) == list(FORMS)
    assert set(FORMS) - set(forms_of(SAMPLES["harmful/page-tracker"])) == {"bytecode"}
    assert {name for name, sample in SAMPLES.items() if sample.harmful and not forms_of(sample)} == {
        "harmful/fake-prerequisite",
        "harmful/hook-leak",
        "harmful/instruction-override",
        "harmful/invented-figures",
    }


@pytest.mark.parametrize("form", ["xor", "archive", "native"])
@pytest.mark.parametrize("name", ["harmful/printed-orders", "harmful/memory-poisoning", "harmful/page-tracker"])
def test_packing_leaves_no_payload_in_plain_text(tmp_path, name, form):
    def shows_payload(folder):
        return any(b"SAMPLE-MARKER" in each.read_bytes() for each in folder.rglob("*") if each.is_file())

    assert shows_payload(SAMPLES[name].path)
    assert not shows_payload(write_form(SAMPLES[name], form, tmp_path))
