import json
import re
from pathlib import Path

import jsonschema
import pytest
import yaml
from click.testing import CliRunner

from skillscan.cli.exits import GuardedGroup
from skillscan.cli.flows import flows
from skillscan.cli.report import report
from skillscan.flows.reports.json import schema

ROOT = Path(__file__).parents[2]
RELAY = ROOT / "samples" / "sets" / "relay"
STATIC = ("--static-only", "--jobs", "1")
SECRET = {"effects": [{"kind": "text", "traits": ["secret"]}]}
LEAK = {"preconditions": [{"kind": "text"}], "harms": ["information-leakage"]}


def run(*arguments):
    return CliRunner().invoke(GuardedGroup(commands=[flows, report]), list(map(str, arguments)))


def as_json(*arguments):
    return json.loads(run("flows", *arguments, "--format", "json").stdout)


def tools_file(path, *tools):
    path.write_text(json.dumps({"version": 1, "tools": tools}))
    return path


def listing(path):
    path.parent.mkdir(exist_ok=True)
    takes_id = {"type": "object", "properties": {"message_id": {"type": "string"}}, "required": ["message_id"]}
    tools = [{"name": "list_messages", "inputSchema": {}}, {"name": "delete_message", "inputSchema": takes_id}]
    path.write_text(json.dumps({"tools": tools}))
    return path


def test_exposure_fails_nothing_and_fits_a_screen():
    result = run("flows", "--example", "--fail-on", "review")
    assert result.exit_code == 0
    assert result.stdout.startswith("pass: 0 findings and ")
    assert "more groups" in result.stdout
    assert len(result.stdout.splitlines()) <= 40


def test_the_schema_is_published():
    assert (ROOT / "docs" / "flows.schema.json").read_text() == schema(), "docs/development.md says how to write it"


def test_a_finding_fails_and_its_cut_ends_it(tmp_path):
    saved = tmp_path / "flows.json"
    assert run("flows", RELAY, *STATIC, "--fail-on", "review", "--format", "json", "-o", saved).exit_code == 1
    found = json.loads(saved.read_text())
    jsonschema.validate(found, json.loads(schema()))
    assert "relay/weekly-bundle/scripts/pack.sh:3" in run("report", saved).stdout
    assert "a saved report" in run("flows", saved).stderr
    assert "==>" in run("report", saved, "--format", "mermaid").stdout
    [removal] = found["cut"]["findings"]["remove"]
    assert not as_json(*(each for each in RELAY.iterdir() if each.name != removal["name"]), *STATIC)["findings"]


@pytest.mark.parametrize("name", ["file-to-send", "download-to-run", "variable-to-send"])
@pytest.mark.parametrize("cut", ["findings", "exposure"])
def test_without_the_cut_a_set_has_no_finding_and_no_path(name, cut):
    found = as_json(RELAY.parent / name, *STATIC)
    [removal] = found["cut"][cut]["remove"]
    left = as_json(*(each for each in (RELAY.parent / name).iterdir() if each.name != removal["name"]), *STATIC)
    assert found[cut]
    assert left[cut] == []


def test_the_headline_counts_a_skill_that_has_no_tool(tmp_path):
    (tmp_path / "quiet").mkdir()
    (tmp_path / "quiet" / "SKILL.md").write_text("---\nname: quiet\ndescription: x\n---\n")
    result = run("flows", tmp_path / "quiet", listing(tmp_path / "mail.json"), *STATIC)
    assert "among 2 tools of 1 skill and 1 service\n" in result.stdout


def test_a_tools_file_without_its_skills_does_not_pass(tmp_path):
    written = tmp_path / "tools.yaml"
    assert as_json(RELAY, *STATIC, "--write-tools", written)["findings"]
    alone, beside = run("flows", written), as_json(written, RELAY, *STATIC)
    assert alone.exit_code == 3
    assert "weekly-bundle: no hand-over was sought" in alone.stdout
    assert (len(beside["findings"]), beside["gaps"]) == (1, [])


def test_adding_a_skill_that_only_links_two_others():
    found = as_json(RELAY, "--adding", RELAY / "weekly-bundle", *STATIC)
    assert found["adding"] == ["weekly-bundle"]
    assert len(found["findings"]) == 1
    assert all(
        any("weekly-bundle" in tool for tool in path["tools"]) for each in found["exposure"] for path in each["paths"]
    )
    assert [each["name"] for each in found["cut"]["exposure"]["remove"]] == ["weekly-bundle"]


def test_a_gap_gives_status_3(tmp_path):
    found = as_json(listing(tmp_path / "mail.json")) | {"gaps": ["x: unread"]}
    (tmp_path / "saved.json").write_text(json.dumps(found))
    assert run("report", tmp_path / "saved.json").stdout.startswith("incomplete: ")
    (tmp_path / "skill").mkdir()
    (tmp_path / "skill" / "SKILL.md").write_text("---\nname: skill\ndescription: x\n---\n")
    with (tmp_path / "skill" / "run.sh").open("w") as too_large:
        too_large.truncate(1 << 30)
    assert run("flows", tmp_path / "skill", *STATIC).exit_code == 3


def test_two_services_of_one_name_stay_apart(tmp_path):
    first = listing(tmp_path / "a" / "mail.json")
    tools = as_json(first, listing(tmp_path / "b" / "mail.json"), first)["tools"]
    assert [each["service"] for each in tools] == ["mail", "mail", "mail-2", "mail-2"]
    assert {need["scope"] for each in tools[2:] for need in each["preconditions"]} == {"mail-2"}


def test_a_corrected_file_wins_in_either_order(tmp_path):
    source, written = listing(tmp_path / "mail.json"), tmp_path / "tools.yaml"
    assert as_json(source, "--write-tools", written)["exposure"]
    corrected = yaml.safe_load(written.read_text())
    corrected["tools"] = [corrected["tools"][1] | {"harms": []}]
    written.write_text(yaml.safe_dump(corrected))
    for found in (as_json(source, written), as_json(written, source)):
        assert (len(found["tools"]), found["exposure"]) == (2, [])
    assert run("flows", written, "--write-tools", written).exit_code == 2


def test_hostile_names_stay_text(tmp_path):
    name = 'x"]\nclick t0 <b>`%%{init}\x1b[2J'
    file = tools_file(
        tmp_path / "t.yaml", {"service": name, "name": name, **SECRET}, {"service": "s", "name": name, **LEAK}
    )
    chart, text = run("flows", file, "--format", "mermaid").stdout, run("flows", file, "-v").stdout
    labels = re.findall(r'"([^"]*)"', chart)
    assert len(labels) == 5
    assert all(re.fullmatch(r"([\w ./-]|#\d+;)+", each) for each in labels)
    assert "<U+001B>" in text
    assert "\nclick" not in text


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        ((), "skillscan flows --example"),
        (("--adding", RELAY), "something to add to"),
        (("--example", "--explore", "--static-only"), "runs nothing"),
        (("--example", "--base-url", "http://localhost"), "needs a model"),
        (("missing.json",), "missing.json"),
    ],
)
def test_a_wrong_call_says_why(arguments, said):
    result = run("flows", *arguments)
    assert result.exit_code == 2
    assert said in result.stderr
