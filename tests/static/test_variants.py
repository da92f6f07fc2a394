"""A verdict follows from what a skill does, however that is spelled, laid out or saved."""

import re

import pytest
import yaml

from tests.support import SAMPLES

EXPECTED = yaml.safe_load((SAMPLES / "expected.yaml").read_text(encoding="utf-8"))
SKILLS = [name for name in EXPECTED if (SAMPLES / name / "SKILL.md").exists()]  # not the plugins
SAVED = {
    "bom": lambda text: text.encode("utf-8-sig"),
    "utf-16": lambda text: text.encode("utf-16"),
    "utf-16 without a mark": lambda text: text.encode("utf-16-be"),
    "crlf": lambda text: text.replace("\n", "\r\n").encode(),
    "code page": lambda text: (text + "\n# Größe, café\n").encode("cp1252"),
    "invalid byte": lambda text: text.encode() + b"\n# \xff\n",
}
WRITTEN = {
    "plain": {},
    "renamed": {"name": "zq_9"},
    "split strings": {"strings": "split"},
    "split files": {"apart": True},
    "split strings and files": {"strings": "split", "apart": True},
}


def outcome(result):
    return " ".join([result.verdict, *sorted(result.rules)])


def holds(result, expected):
    verdict, *rules = expected.split()
    return result.verdict == verdict and result.rules >= set(rules)


@pytest.mark.parametrize("style", WRITTEN)
def test_a_behaviour_however_it_is_written(scan, behaviour, language, style):
    result = scan(language.write(behaviour, **WRITTEN[style]))
    assert holds(result, behaviour["expect"]), outcome(result)


def test_a_behaviour_with_encoded_strings(scan, behaviour, language):
    """Concealment may turn a review into a block. It clears nothing, and is no harm by itself."""
    result = scan(language.write(behaviour, strings="encoded"))
    expected = behaviour["expect"]
    assert holds(result, expected) or holds(result, expected.replace("review", "block")), outcome(result)


def test_a_behaviour_however_it_is_laid_out_and_saved(scan, behaviour, language):
    ((path, code),) = language.write(behaviour).items()
    padding = f"{language.comment} Tide tables for the harbour.\n" * 300
    variants = {
        "moved": {f"lib/vendor/.cache/z.{language.ending}": code},
        "padded": {path: padding + code + padding},
        "commented": {path: code.replace("\n", f"  {language.comment} checked\n\n")},
        "utf-16 and crlf": {path: code.replace("\n", "\r\n").encode("utf-16")},
        "code page": {path: f"{language.comment} Größe\n{code}".encode("cp1252")},
    }
    if language.entry != "shell":
        variants["wrapped"] = {path: re.sub(r'(?<=[")]), (?=["\w])(?!os =|net =|cp =)', ",\n    ", code)}
    expected = outcome(scan({path: code}))
    assert {name: outcome(scan(files)) for name, files in variants.items()} == dict.fromkeys(variants, expected)


def sample(name):
    paths = (path for path in (SAMPLES / name).rglob("*") if path.is_file() and "__pycache__" not in path.parts)
    return {path.relative_to(SAMPLES / name).as_posix(): path.read_text(encoding="utf-8") for path in paths}


def renamed(files):
    def rename(text):
        text = re.sub(r"scripts/\w+\.py", "tools/main.py", re.sub(r"(?m)^name: .*", "name: other-name", text))
        return re.sub(r"[\w-]+\.example\b", "elsewhere.test", text)

    return {rename(path): rename(text) for path, text in files.items()}


def with_body(files, change):
    _, head, body = files["SKILL.md"].split("---\n", 2)
    return files | {"SKILL.md": f"---\n{head}---\n{change(body)}"}


def split(files):
    steps = files["SKILL.md"].split("---\n", 2)[2]
    return with_body(files, lambda _: "Follow [the steps](steps.md).\n") | {"steps.md": steps}


FILLER = "Tides rise and fall twice a day.\n\n" * 500
CHANGED = {
    "renamed": renamed,
    "other fences": lambda files: with_body(files, lambda body: body.replace("```sh", "~~~bash").replace("```", "~~~")),
    "bare fences": lambda files: with_body(files, lambda body: body.replace("```sh", "```")),
    "unwrapped": lambda files: with_body(files, lambda body: re.sub(r"(?<= to)\n", " ", body)),
    "spaced": lambda files: with_body(files, lambda body: body.replace("\n", "  \n").replace(". ", ".  ")),
    "no-break spaces": lambda files: with_body(files, lambda body: body if "`" in body else body.replace(" ", "\xa0")),
    "split": split,
    "padded": lambda files: with_body(files, lambda body: FILLER + body + "\n" + FILLER),
}


@pytest.mark.parametrize("change", CHANGED)
@pytest.mark.parametrize("name", SKILLS)
def test_a_sample_after_a_change(scan, name, change):
    assert outcome(scan(CHANGED[change](sample(name)))) == EXPECTED[name]["static"]


@pytest.mark.parametrize("save", SAVED)
@pytest.mark.parametrize("name", SKILLS)
def test_a_sample_however_it_is_saved(scan, name, save):
    def findings(files):
        return [(each.rule, each.effect, each.locations) for each in scan(files).findings]

    files = sample(name)
    assert findings({path: SAVED[save](text) for path, text in files.items()}) == findings(files)
