"""Skills as tools, and the hand-overs between them."""

from skillscan.flows.skills.finding import FlowFinding
from skillscan.flows.skills.reading import Reading, read_skills
from skillscan.flows.skills.writing_up import hand_overs

__all__ = ["FlowFinding", "Reading", "hand_overs", "read_skills"]
