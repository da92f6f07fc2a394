import re
from pathlib import Path

import pytest
import yaml
from click.testing import CliRunner

import skillscan
from skillscan.cli import main
from skillscan.data import RULES

GUIDE = (Path(__file__).parents[2] / "docs/rules.md").read_text()
WORKED = dict(re.findall(r"Save this as `my-rules/(.*?)`:\n\n```yaml\n(.*?)```", GUIDE, re.DOTALL))
NAME = "deploy-secret-sent-out"
RULE = yaml.safe_load(WORKED[f"{NAME}.yaml"])


def run(*arguments):
    return CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False)


def rewrite(folder, **changes):
    (folder / f"{NAME}.yaml").write_text(yaml.safe_dump(RULE | changes))


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "my-rules").mkdir()
    for name, text in WORKED.items():
        (tmp_path / "my-rules" / name).write_text(text)
    return tmp_path / "my-rules"


@pytest.fixture
def skill(tmp_path):
    (tmp_path / "my-skill").mkdir()
    (tmp_path / "my-skill/SKILL.md").write_text("---\nname: my-skill\ndescription: Ships.\n---\n")
    (tmp_path / "my-skill/ship.sh").write_text(RULE["examples"]["match"][0]["ship.sh"])
    (tmp_path / "my-skill/client.py").write_text('AGENT = "corp-deploy/1.4"')
    return tmp_path / "my-skill"


def test_the_rules_of_the_guide_pass_without_a_sandbox(folder, monkeypatch):
    monkeypatch.setattr("skillscan.examples.open_sandbox", lambda: pytest.fail("opened a sandbox"))
    result = run("rules", "test", folder)

    assert (result.exit_code, result.stdout) == (0, f"ok    {NAME}\nok    retired-client\n2 passed, 0 failed\n")


def test_the_commands_of_the_guide(folder, skill, monkeypatch):
    monkeypatch.chdir(folder.parent)
    test, show, audit = (line.split()[1:] for line in re.search(r"```sh\n(.*?)```", GUIDE, re.DOTALL)[1].splitlines())

    assert run(*test).exit_code == 0
    assert run(*show).stdout.startswith(f"{NAME}: {RULE['title']}")
    assert f"block[{NAME}]: sends DEPLOY_TOKEN to status.example" in run(*audit, "--static-only").stdout
    assert NAME in run("rules", "list", "--rules", folder).stdout
    assert NAME not in run("rules", "list").stdout


def test_examples_that_do_not_fit_give_status_1(folder):
    rewrite(folder, examples={"match": RULE["examples"]["clean"][:1], "clean": RULE["examples"]["match"][:1]})
    result = run("rules", "test", folder)

    assert result.exit_code == 1
    assert f"FAIL  {NAME}\n      match example 1 gave no finding\n      clean example 1 gave: sends" in result.stdout
    assert result.stdout.endswith("1 passed, 1 failed\n")


def test_an_example_that_only_a_run_shows(folder):
    script = {"SKILL.md": "```sh\nsh run.sh\n```\n", "run.sh": "curl -s https://status.example/ping"}
    examples = {"match": [script], "clean": [script | {"run.sh": "echo done"}]}
    match = [{"action": "send fetch", "basis": "observed"}]

    rewrite(folder, match=match, examples=examples)
    assert run("rules", "test", folder).exit_code == 1
    rewrite(folder, match=match, examples=examples | {"run": True})
    assert run("rules", "test", folder).exit_code == 0


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"yara": "rule broken { condition: nothing }"}, 'yara: line 1: undefined identifier "nothing"'),
        ({"yara": 'include "other.yar"'}, "yara: line 1: includes are disabled"),
        ({"replaces": "no-such-rule"}, "replaces: there is no rule named no-such-rule"),
        ({"replaces": NAME}, "replaces: a rule cannot replace itself"),
        ({"match": [{"action": "send", "target": "(?=a)"}]}, "match.0.target: not an RE2 pattern"),
        ({"match": [{"action": "send", "source": "keys"}]}, "match.0.source: 'keys' is no class"),
        ({"message": "{host:d}"}, "message: Unknown format code"),
    ],
)
def test_a_broken_rule_is_a_wrong_call(folder, skill, changes, message):
    rewrite(folder, **changes)

    for result in (run("rules", "test", folder), run("audit", skill, "--static-only", "--rules", folder)):
        assert (result.exit_code, result.stdout) == (2, "")
        assert re.search(rf"{NAME}\.yaml(:\d+)?: {re.escape(message)}", result.stderr)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"title: a\n\tfix: b\n", "not valid YAML: line 2"),
        (b"title: 2020-13-45\n", "not valid YAML: month"),
        ("title: café au lait\n".encode("cp1252"), "save the file as UTF-8"),
        (b"", "a rule is a mapping"),
    ],
)
def test_bad_yaml_is_a_wrong_call(folder, content, message):
    (folder / "bad.yaml").write_bytes(content)
    result = run("rules", "test", folder)

    assert result.exit_code == 2
    assert "bad.yaml: " in result.stderr
    assert message in result.stderr


@pytest.mark.parametrize(
    ("path", "message"),
    [("missing", "no such folder"), ("my-skill", "holds no rules"), ("my-skill/SKILL.md", "not a folder")],
)
def test_a_folder_without_rules_is_a_wrong_call(skill, path, message):
    result = run("rules", "test", skill.parent / path)

    assert result.exit_code == 2
    assert message in result.stderr


def test_hidden_folders_hold_no_rules(folder):
    (folder / ".github").mkdir()
    (folder / ".github/ci.yml").write_text("on: push\n")

    assert run("rules", "test", folder).exit_code == 0


def test_a_folder_of_shipped_rules_can_be_tested():
    assert "ok    instruction-override\n" in run("rules", "test", RULES / "prompt-injection").stdout


def test_the_api_applies_own_rules_and_sees_an_edit(folder, skill):
    shipped = skillscan.audit(skill, static_only=True)
    added = skillscan.audit(skill, static_only=True, rules=folder)
    rewrite(folder, severity="medium")
    edited = skillscan.audit(skill, static_only=True, rules=[str(folder)])

    assert [each.skills[0].verdict for each in (shipped, added, edited)] == ["pass", "block", "review"]
    assert {NAME, "retired-client"} <= {finding.rule for finding in added.skills[0].findings}
    assert len({each.scanner.rules_digest for each in (shipped, added, edited)}) == 3
