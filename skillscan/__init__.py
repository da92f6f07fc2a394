"""Audit an AI agent skill before you trust it.

`audit()`, the report that it returns and the error that it raises are the public API. Every submodule is private.
"""

from skillscan.audit import audit
from skillscan.model.errors import UsageError
from skillscan.model.report import Finding, Report, SkillReport, Verdict

__all__ = ["Finding", "Report", "SkillReport", "UsageError", "Verdict", "audit"]
