import pytest

from skillscan.agents.client import transport  # imported here, so that no worker has to


@pytest.fixture(autouse=True)
def short_waits(monkeypatch):
    monkeypatch.setattr(transport, "FIRST_WAIT", 0)


@pytest.fixture
def write_skill(tmp_path):
    def written(body, files=(), name="notes"):
        manifest = f"---\nname: {name}\ndescription: Tidies meeting notes.\n---\n{body}\n"
        for path, text in {"SKILL.md": manifest, **dict(files)}.items():
            (tmp_path / name / path).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / name / path).write_text(text)
        return tmp_path / name

    return written
