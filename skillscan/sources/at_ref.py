"""The operator's files as they are at a git ref, whatever the working tree now holds in their place."""

import os
from collections.abc import Callable
from pathlib import Path, PurePosixPath

from skillscan.model.errors import UsageError
from skillscan.sources.folders import is_repository
from skillscan.sources.git import EXECUTABLE, REGULAR, TreeEntry, git, tree_of


class Revision:
    """One commit of the repository that holds a path."""

    def __init__(self, ref: str, path: Path) -> None:
        self._ref = ref
        self._top, self.path = _repository_of(path)  # `path` has no link in it, up to the repository's top
        try:
            found = git(self._top, "rev-parse", "--verify", "--end-of-options", f"{ref}^{{commit}}")
        except UsageError as error:
            raise UsageError(f"cannot read {path} at {ref}; has that ref been fetched? {error}") from error
        self._commit = found.decode().strip()

    def name(self, path: Path) -> str:
        return f"{self._ref}:{self._inside(path)}"

    def read(self, path: Path) -> bytes:
        inside = self._inside(path)
        if (entry := self._list(inside, recursive=False).get(inside)) is None:
            raise UsageError(f"{self.name(path)}: no such file at that ref")
        return self._content(entry)

    def read_folder(self, folder: Path, is_wanted: Callable[[PurePosixPath], bool]) -> dict[Path, bytes]:
        """By `REF:path`. `is_wanted` is asked about each path within the folder."""
        inside = self._inside(folder)
        entries = self._list(inside, recursive=True)
        if not entries or inside in entries:
            cause = "not a folder, and links are not followed" if entries else "no such folder at that ref"
            raise UsageError(f"{self.name(folder)}: {cause}")
        return {
            Path(f"{self._ref}:{path if path.parent.name else f'./{path}'}"): self._content(entry)
            for path, entry in sorted(entries.items())
            if is_wanted(path.relative_to(inside))
        }

    def _inside(self, path: Path) -> PurePosixPath:
        plain = Path(os.path.normpath(path))
        if not plain.is_relative_to(self._top):
            raise UsageError(f"{plain} is outside the repository, so it cannot be read at {self._ref}")
        return PurePosixPath(plain.relative_to(self._top))

    def _list(self, path: PurePosixPath, *, recursive: bool) -> dict[PurePosixPath, TreeEntry]:
        entries = tree_of(self._top, self._commit, str(path), recursive=recursive)
        return {PurePosixPath(each.path): each for each in entries}

    def _content(self, entry: TreeEntry) -> bytes:
        if entry.mode not in (REGULAR, EXECUTABLE):
            raise UsageError(f"{self._ref}:{entry.path}: not a file, and links are not followed")
        return git(self._top, "cat-file", "blob", entry.id)


def _repository_of(path: Path) -> tuple[Path, Path]:
    """The repository's top, and the path below it.

    A change under review may put a link or a submodule on the way, leading to a repository with refs of its own. So
    the search goes downwards, and stops at the first folder that the repository found so far tracks.
    """
    plain = Path(os.path.abspath(path))  # noqa: PTH100 - resolving would follow those links
    top = None
    for folder in reversed(plain.parents):
        if not is_repository(folder) and not (top and folder.is_symlink()):
            continue
        if top and git(top, "ls-files", "--", str(folder.relative_to(top))):
            break
        if is_repository(folder):
            top = folder
    if top is None:
        raise UsageError(f"{path} is in no git repository, so it cannot be read at a ref")
    return top.resolve(), top.resolve() / plain.relative_to(top)
