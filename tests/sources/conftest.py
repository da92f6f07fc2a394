import io
import os
import subprocess
import tarfile
import warnings
import zipfile

import pytest

from skillscan.model.options import Options
from skillscan.sources.snapshot import snapshot
from skillscan.sources.targets import open_targets


def as_bytes(content):
    return content.encode() if isinstance(content, str) else content


def as_pairs(members):
    return members.items() if isinstance(members, dict) else members


class Build:
    """Folders and archives from paths and contents. A ZipInfo or TarInfo may stand for a path."""

    manifest = "---\nname: tidy\ndescription: Tidies notes.\n---\nRun the script.\n"

    @staticmethod
    def folder(root, files):
        for path, content in files.items():
            (root / path).parent.mkdir(parents=True, exist_ok=True)
            (root / path).write_bytes(as_bytes(content))
        return root

    @staticmethod
    def zip(members, compression=zipfile.ZIP_DEFLATED):
        packed = io.BytesIO()
        with warnings.catch_warnings(action="ignore"), zipfile.ZipFile(packed, "w", compression) as archive:
            for name, content in as_pairs(members):
                archive.writestr(name, content)
        return packed.getvalue()

    @staticmethod
    def tar(members, compression="gz"):
        packed = io.BytesIO()
        with tarfile.open(fileobj=packed, mode=f"w:{compression}") as archive:
            for name, content in as_pairs(members):
                member = tarfile.TarInfo(name) if isinstance(name, str) else name
                member.size = len(as_bytes(content))
                archive.addfile(member, io.BytesIO(as_bytes(content)))
        return packed.getvalue()

    @staticmethod
    def special(name, kind, target=""):
        member = tarfile.TarInfo(name)
        member.type, member.linkname = kind, target
        return member, b""


@pytest.fixture(scope="session")
def build():
    return Build


class Repository:
    def __init__(self, top, *options):
        self.top = top
        top.mkdir(parents=True)
        self.git("init", "-q", "-b", "main", *options)

    def git(self, *arguments, stdin=None):
        who = ["-c", "user.name=Test", "-c", "user.email=test@git.example"]
        return subprocess.check_output(["git", *who, *arguments], cwd=self.top, input=stdin).decode().strip()

    def commit(self, files=None):
        Build.folder(self.top, files or {})
        self.git("add", "-A")
        self.git("commit", "-q", "--allow-empty", "-m", "Change")
        return self.git("rev-parse", "HEAD")


@pytest.fixture
def home(tmp_path, monkeypatch):
    """An empty home, and none of the variables that lead to this machine's clients or git settings."""
    for name in list(os.environ):
        if name.startswith(("CLAUDE_", "CODEX_", "OPENCLAW_", "COPILOT_", "XDG_", "GIT_")):
            monkeypatch.delenv(name)
    (tmp_path / "home").mkdir()
    monkeypatch.setenv("HOME", str(tmp_path / "home"))
    monkeypatch.setenv("GIT_CONFIG_NOSYSTEM", "1")
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    monkeypatch.chdir(tmp_path)
    return tmp_path / "home"


@pytest.fixture
def new_repository(home, tmp_path):
    return lambda name, *options: Repository(tmp_path / name, *options)


@pytest.fixture
def opened():
    """The snapshots of an audit's targets, by path."""

    def read(*targets, **options):
        with open_targets([str(each) for each in targets], Options(**options)) as candidates:
            return {each.path: snapshot(each) for each in candidates}

    return read
