"""What a skill in a checkout will hold for its users, and an audit of its folder does not read."""

import os
from collections.abc import Iterator, Sequence
from contextlib import nullcontext, suppress
from pathlib import Path

from skillscan.model.skill import SkillKind, Skipped
from skillscan.sources.candidate import Candidate
from skillscan.sources.folders import list_folder
from skillscan.sources.git import LFS_GAP, MAX_POINTER_BYTES, is_lfs_pointer
from skillscan.sources.listing import UnreadableError
from skillscan.sources.workspaces import list_workspace

_LINK_GAP = "a link to a part of the repository that is in no skill or plugin; put a copy in its place"


def lfs_pointers(candidate: Candidate) -> Iterator[Skipped]:
    if candidate.root is not None or candidate.failure:
        return
    is_workspace = candidate.kind is SkillKind.WORKSPACE
    opened = nullcontext(list_workspace(candidate)) if is_workspace else list_folder(candidate.location, candidate.kind)
    with suppress(UnreadableError), opened as listing:  # the snapshot reports what cannot be read
        for each in listing.entries:
            if each.size <= MAX_POINTER_BYTES and is_lfs_pointer(each.read()):
                yield Skipped(each.path, LFS_GAP, True)


def unaudited_links(candidate: Candidate, neighbours: Sequence[Candidate], top: Path) -> dict[Skipped, Path]:
    """Those of its links that lead into the repository and into no entry, each with where it leads."""
    if candidate.kind is SkillKind.WORKSPACE or candidate.root is not None or candidate.failure:
        return {}  # a workspace follows its links
    ends = {}
    with suppress(UnreadableError), list_folder(candidate.location, candidate.kind) as listing:
        for path, target in listing.links.items():
            gap = Skipped(path, _LINK_GAP, True, link_target=target)
            ends[gap] = Path(os.path.realpath(Path(candidate.location, path)))
    if not ends:
        return {}
    audited = {Path(each.location) for each in neighbours if each.kind is not SkillKind.WORKSPACE}
    return {
        gap: end for gap, end in ends.items() if end.is_relative_to(top) and audited.isdisjoint((end, *end.parents))
    }
