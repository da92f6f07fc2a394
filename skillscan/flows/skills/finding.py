"""A finding that lies between skills."""

from skillscan.model.report import Evidence, Finding


class FlowEvidence(Evidence):
    skill: str  # the one in which its location lies


class FlowFinding(Finding):
    skills: list[str]  # in the order in which the data passes
    tools: list[str]  # their ids, likewise
    evidence: list[FlowEvidence]  # type: ignore[assignment]  # the model is frozen, so a narrower list is safe
