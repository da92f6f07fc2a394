from pathlib import PurePath

import pytest

from skillscan.model.skill import FileType, Skill, SkillFile, SkillKind
from skillscan.sandbox import open_sandbox

TYPES = {".md": FileType.MARKDOWN, ".py": FileType.PYTHON, ".sh": FileType.SHELL, ".js": FileType.JAVASCRIPT}


@pytest.fixture(scope="session")
def sandbox():
    with open_sandbox("bwrap") as opened:
        yield opened


@pytest.fixture
def make_skill():
    def make_skill(texts, name="notes"):
        files = tuple(
            SkillFile(path, text.encode(), TYPES.get(PurePath(path).suffix, FileType.TEXT), "sha256:0", text)
            for path, text in {"SKILL.md": "# Notes\n", **texts}.items()
        )
        return Skill(name, SkillKind.SKILL, name, "sha256:0", files, "SKILL.md")

    return make_skill
