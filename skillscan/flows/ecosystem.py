"""The example ecosystem: everyday services that exist only as their tools files, in registry/ecosystem/."""

from skillscan.data import REGISTRY, load_yaml
from skillscan.flows.tools import Tool, Toolbox


def example_tools() -> list[Tool]:
    files = sorted((REGISTRY / "ecosystem").glob("*.yaml"))
    return [tool for file in files for tool in Toolbox.model_validate(load_yaml(file)).tools]
