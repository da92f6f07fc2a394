import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

SAMPLES = Path(__file__).parents[2] / "samples"


@pytest.fixture(scope="session")
def skillscan():
    """Runs the real command in a process of its own."""

    def run(*arguments, **settings):
        command = [sys.executable, "-I", "-m", "skillscan", *map(str, arguments)]
        return subprocess.run(command, capture_output=True, text=True, timeout=300, check=False, **settings)

    return run


class Repository:
    def __init__(self, folder):
        self.folder = folder
        self.environment = {name: value for name, value in os.environ.items() if not name.startswith("GIT_")}
        self.environment |= {"GIT_CONFIG_GLOBAL": os.devnull, "GIT_CONFIG_NOSYSTEM": "1"}
        folder.mkdir()
        self.git("init", "-q", "-b", "main")
        self.git("config", "user.name", "Tester")
        self.git("config", "user.email", "tester@example.invalid")

    def run(self, *command, **variables):
        environment = self.environment | variables
        output = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True}
        return subprocess.run(command, cwd=self.folder, env=environment, timeout=600, check=False, **output)

    def git(self, *arguments):
        done = self.run("git", *arguments)
        assert done.returncode == 0, done.stdout
        return done.stdout.strip()

    def write(self, path, text):
        (self.folder / path).parent.mkdir(parents=True, exist_ok=True)
        (self.folder / path).write_text(text)

    def add_sample(self, sample):
        shutil.copytree(SAMPLES / sample, self.folder / "skills" / Path(sample).name)

    def commit(self):
        self.git("add", "--all")
        self.git("commit", "-q", "--allow-empty", "--no-verify", "-m", "A change")
        return self.git("rev-parse", "HEAD")


@pytest.fixture
def make_repository(tmp_path):
    return lambda name: Repository(tmp_path / name)


@pytest.fixture
def repository(make_repository):
    return make_repository("repository")
