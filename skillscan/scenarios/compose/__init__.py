"""Scenarios without a model, from the seeded templates in registry/scenarios/."""

from skillscan.scenarios.compose.composer import compose
from skillscan.scenarios.compose.templates import Job, Setting, settings

__all__ = ["Job", "Setting", "compose", "settings"]
