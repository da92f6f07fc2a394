"""An archive given as a target, and each skill's share of it."""

import os
from dataclasses import dataclass
from functools import lru_cache

from skillscan.model.skill import SkillKind, Skipped
from skillscan.sources import limits
from skillscan.sources.archives import WHOLE_ARCHIVE, list_archive
from skillscan.sources.folders import describe, read_file
from skillscan.sources.layout import find_roots, may_leave_plugin, parents, printable
from skillscan.sources.listing import Listing, UnreadableError
from skillscan.sources.reading import is_finders


@dataclass(frozen=True, slots=True)
class Package:
    listing: Listing
    roots: dict[str, SkillKind]
    strays: list[str]  # files that belong to no skill or plugin

    def share_of(self, root: str) -> Listing:
        if root not in self.roots:
            raise UnreadableError("the archive changed while it was being read")
        cut = len(root) + 1 if root else 0

        def is_plugins_own(path: str) -> bool:
            inner = (folder for folder in parents(path) if len(folder) > len(root) and folder in self.roots)
            return not any(may_leave_plugin(folder[cut:]) for folder in inner)

        return self.listing.under(root, is_plugins_own if self.roots[root] is SkillKind.PLUGIN else lambda _: True)

    def note_on_strays(self) -> list[Skipped]:
        if not self.strays:
            return []
        names = ", ".join(self.strays[:5]) + (f" and {len(self.strays) - 5:,} more" if len(self.strays) > 5 else "")
        return [Skipped(WHOLE_ARCHIVE, f"the archive also holds files outside any skill: {names}", False)]


def open_package(location: str) -> Package:
    """Never raises: an archive that cannot be read has no roots, and a fault that says why."""
    try:
        status = os.stat(location)  # noqa: PTH116
        return _open(location, (status.st_ino, status.st_size, status.st_ctime_ns))
    except OSError as error:
        reason = describe(error)
    except UnreadableError as error:
        reason = str(error)
    return Package(Listing(faults=[Skipped(WHOLE_ARCHIVE, reason, True)]), {}, [])


@lru_cache(maxsize=1)  # the skills of one archive come one after another
def _open(location: str, _version: tuple[int, int, int]) -> Package:
    listing = list_archive(printable(location), read_file(location, limits.MAX_SKILL_BYTES), limits.Budget())
    paths = listing.paths()
    roots = find_roots(paths)
    outside = {path for path in paths if not any(each in roots for each in parents(path))}
    litter = {each.path for each in listing.entries if each.path in outside and is_finders(each)}
    return Package(listing, roots, sorted(outside - litter))
