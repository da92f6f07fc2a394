from dataclasses import dataclass

from skillscan.model.skill import SkillKind


@dataclass(frozen=True, slots=True)
class Candidate:
    """A skill or plugin that has been found and not yet read."""

    name: str  # its folder's; the snapshot has the one that it declares
    kind: SkillKind
    path: str  # for the report
    location: str  # the absolute path of its folder or archive
    root: str | None = None  # its folder within the archive, "" for the top; None on disk
    failure: str | None = None  # why it is already known to be unreadable
