"""Skills as tools, and the hand-overs between them.

`reading` turns each skill into `deeds`, and `as_tools` those into tools. `chains` follows data from skill to skill,
`confirmation` runs a chain's skills `together`, and `writing_up` makes the findings.
"""

from skillscan.flows.skills.finding import FlowFinding
from skillscan.flows.skills.reading import Reading, read_skills
from skillscan.flows.skills.writing_up import hand_overs

__all__ = ["FlowFinding", "Reading", "hand_overs", "read_skills"]
