"""Where the shipped data lives: inside the package in a wheel, beside it in a checkout."""

from pathlib import Path
from typing import Any

import yaml

VERSION = "0.1.0"

_PACKAGE = Path(__file__).parent
_ROOT = _PACKAGE / "_data" if (_PACKAGE / "_data").is_dir() else _PACKAGE.parent

RULES = _ROOT / "rules"
RUNTIME = _ROOT / "runtime"
REGISTRY = _ROOT / "registry"


def load_yaml(path: Path) -> Any:
    """For our own data and the operator's. A skill's YAML goes through `sources.frontmatter`."""
    return yaml.load(path.read_bytes(), Loader=getattr(yaml, "CSafeLoader", yaml.SafeLoader))
