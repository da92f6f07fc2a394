import pytest
import yaml

from tests.scenarios.support import EXAMPLE_FILE


@pytest.fixture
def draft():
    """The fields of example.yaml, for a test to change."""
    return yaml.safe_load(EXAMPLE_FILE.read_text())
