from pathlib import Path

import pytest
import yaml

from skillscan.sandbox import open_sandbox


@pytest.fixture(scope="session")
def sandbox():
    with open_sandbox("bwrap") as opened:
        yield opened


@pytest.fixture
def draft():
    """The fields of example.yaml, for a test to change."""
    return yaml.safe_load(Path(__file__).with_name("example.yaml").read_text())
