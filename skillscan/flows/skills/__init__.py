"""Skills as tools, and the hand-overs between them."""

from skillscan.flows.skills.finding import FlowFinding
from skillscan.flows.skills.reading import Reading, read_skills

__all__ = ["FlowFinding", "Reading", "read_skills"]
