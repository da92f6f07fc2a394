import json

import pytest

from skillscan.reports import navigator


@pytest.fixture
def layer(scanner):
    return lambda *skills: json.loads("".join(navigator.render(scanner, skills)))


def scores(layer):
    return {each["techniqueID"]: each["score"] for each in layer["techniques"] if "score" in each}


def test_what_the_format_requires(layer, skills):
    made = layer(skills["thief"])

    assert (made["name"], made["domain"]) == ("skillscan: skills/thief", "enterprise-attack")
    assert made["versions"] == {"attack": "18", "navigator": "5.2.0", "layer": "4.5"}
    assert made["gradient"]["maxValue"] == len(made["gradient"]["colors"]) - 1 == max(scores(made).values())
    assert all(isinstance(each["value"], str) for each in made["metadata"])
    assert {"name": "notice", "value": "© MITRE"} in made["metadata"]
    assert "ATT&CK 18.1" in made["metadata"][0]["value"]


def test_a_technique_has_the_score_of_its_worst_finding(layer, skills, accepted):
    assert scores(layer(accepted)) == {"T1041": 0, "T1552.001": 0, "T1195.001": 1}
    assert scores(layer(*[accepted] * 30, skills["thief"])) == {"T1041": 3, "T1552.001": 3, "T1195.001": 1}


def test_a_marked_sub_technique_is_unfolded(layer, skills):
    assert {"techniqueID": "T1552", "showSubtechniques": True} in layer(skills["thief"])["techniques"]


def test_an_empty_layer_says_why(layer, skills):
    assert "The audit is incomplete" in layer(skills["no-sandbox"])["description"]
    assert layer()["description"] == "0 skills."
