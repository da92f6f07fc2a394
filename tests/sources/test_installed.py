import json
from pathlib import Path

import pytest

from skillscan import UsageError
from tests.sources.manifest import MANIFEST
from tests.support import write_files


@pytest.fixture
def found(home, tmp_path, opened, monkeypatch):
    """The kind of each entry, by its path under the test's folder."""
    (tmp_path / "project/.git").mkdir(parents=True)
    (tmp_path / "project/src").mkdir()
    monkeypatch.chdir(tmp_path / "project/src")
    return lambda: {str(Path(path).relative_to(tmp_path)): each.kind for path, each in opened(installed=True).items()}


@pytest.mark.parametrize(
    ("folder", "variable"),
    [
        ("home/.agents/skills/group", ""),
        ("home/.claude/skills", ""),
        ("home/.codex/skills/.system", ""),
        ("home/.config/opencode/skills", ""),
        ("home/.openclaw/workspace-ops/skills", ""),
        ("home/.openclaw-work/agents/main/agent/workshop-skills", ""),
        ("home/.nanobot/workspace/skills", ""),
        ("project/.github/skills", ""),
        ("project/src/.claude/skills", ""),
        ("else[where]/skills", "CODEX_HOME"),
        ("else[where]/skills", "CLAUDE_CONFIG_DIR"),
        ("else[where]/workspace/skills", "OPENCLAW_STATE_DIR"),
        ("else[where]/.agents/skills", "OPENCLAW_WORKSPACE_DIR"),
    ],
)
def test_a_location(found, tmp_path, monkeypatch, folder, variable):
    write_files(tmp_path, {f"{each}/a/SKILL.md": MANIFEST for each in (folder, "home/Downloads", "project/docs")})
    if variable:
        monkeypatch.setenv(variable, str(tmp_path / "else[where]"))

    assert found() == {f"{folder}/a": "skill"}


def test_folders_that_settings_name(found, home):
    settings = {
        ".openclaw/openclaw.json": "{skills: {load: {extraDirs: ['~/extra']}}, agents: {$include: './agents.json5'},}",
        ".openclaw/agents.json5": "{entries: {ops: {workspace: '~/ops'}}} // ours",
        ".nanobot/config.json": json.dumps({"agents": {"defaults": {"workspace": "~/bot"}}}),
        "ops/SOUL.md": "Be kind.",
    }
    write_files(home, settings | {"extra/a/SKILL.md": MANIFEST, "bot/skills/b/SKILL.md": MANIFEST})

    assert found() == {"home/extra/a": "skill", "home/ops": "workspace", "home/bot/skills/b": "skill"}


def test_settings_that_cannot_be_read_are_a_gap(found, home, opened):
    write_files(home, {".openclaw/openclaw.json": "{{"})

    [entry] = opened(installed=True).values()

    assert [each.hides_content for each in entry.skipped] == [True]


def test_plugins_need_no_manifest(found, home):
    cached, listed = ".claude/plugins/cache/market/kit/1.0", {"plugins": {"own": [{"installPath": str(home / "own")}]}}
    files = {f"{cached}/hooks/hooks.json": "{}", f"{cached}/skills/a/SKILL.md": MANIFEST, "own/.mcp.json": "{}"}
    write_files(home, files | {".claude/plugins/installed_plugins.json": json.dumps(listed)})

    assert found() == {f"home/{cached}": "plugin", f"home/{cached}/skills/a": "skill", "home/own": "plugin"}


def test_a_skill_linked_from_many_clients_is_audited_once(found, home):
    write_files(home, {".agents/skills/a/SKILL.md": MANIFEST, "clone/all/b/SKILL.md": MANIFEST})
    for client in (".claude", ".codex"):
        (home / client / "skills").mkdir(parents=True)
        (home / client / "skills/a").symlink_to(home / ".agents/skills/a")
        (home / client / "skills/kit").symlink_to(home / "clone/all")

    assert list(found()) == ["home/.agents/skills/a", "home/.claude/skills/kit/b"]


def test_a_clients_own_files_without_its_logins(home, opened, monkeypatch):
    read = ["projects/-src/memory/MEMORY.md", "settings.json"]
    unread = [".credentials.json", "projects/-src/session.jsonl", "history.jsonl"]
    write_files(home, {f".claude/{each}": "{}" for each in read + unread} | {"dotfiles/claude.md": "Be brief."})
    (home / ".claude/CLAUDE.md").symlink_to("../dotfiles/claude.md")
    (home / ".claude/rules").symlink_to(".credentials.json")
    monkeypatch.chdir(home)

    [entry] = opened(installed=True).values()

    assert [each.path for each in entry.files] == ["CLAUDE.md", *read]


def test_nothing_to_audit_is_an_error(found, opened):
    with pytest.raises(UsageError, match="no known client"):
        found()
    with pytest.raises(UsageError, match=r"no target.*--installed"):
        opened()
