"""From targets to candidates, by names alone. Archives are listed in a worker, like all hostile content."""

import json
import os
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, nullcontext
from functools import partial
from itertools import chain
from pathlib import Path

from skillscan.model.errors import UsageError
from skillscan.model.skill import ARCHIVE_ENDINGS, SkillKind
from skillscan.reference.clients import locations
from skillscan.sources import limits
from skillscan.sources.candidate import Candidate
from skillscan.sources.folders import describe, is_repository
from skillscan.sources.layout import kind_of, printable
from skillscan.sources.packages import open_package
from skillscan.sources.workspaces import is_part, workspace_at
from skillscan.workers import Done, Progress, run_in_workers

_LISTING_SECONDS = 60


def discover(targets: Sequence[str | Path]) -> Iterator[Candidate]:
    """Checks every target at once, then finds the rest of the candidates as they are asked for."""
    return without_duplicates(chain.from_iterable(found_in_each(targets).values()))


def found_in_each(targets: Sequence[str | Path]) -> dict[Path, Iterable[Candidate]]:
    """A candidate appears once for each way that leads to it."""
    paths = list(dict.fromkeys(map(_existing, targets)))
    archives = [path for path in paths if path.name.lower().endswith(ARCHIVE_ENDINGS) and path.is_file()]
    packed = {done.job: _in_archive(done) for done in _list_archives(archives)}
    found: dict[Path, Iterable[Candidate]] = {}
    for path in paths:
        if packed.get(path):
            found[path] = packed[path]
        elif path.is_dir():
            # Agents work in a repository, so a SKILL.md added at its top must not end the checks of their files.
            workspace = workspace_at(path) if is_repository(path) or not kind_at(path) else None
            walk = chain([workspace] if workspace else [], search(path))
            if (first := next(walk, None)) is None:
                cause = "no SKILL.md or plugin in this folder or below, and no agent's files at its top"
                raise UsageError(f"{_shown(path)}: nothing to audit: {cause}")
            found[path] = chain([first], walk)
        elif owner := _owner(path):
            found[path] = [owner]
        else:
            is_packed = path in packed
            cause = "the archive holds no SKILL.md or plugin" if is_packed else "not a file of a skill or workspace"
            raise UsageError(f"{_shown(path)}: nothing to audit: {cause}")
    return found


def search(folder: Path, *, is_plugin: bool = False) -> Iterator[Candidate]:
    """`is_plugin` is for a folder that a client loads as one, whether or not it has a manifest that we know."""
    if is_plugin and not kind_at(folder):
        yield _on_disk(folder, SkillKind.PLUGIN)
    yield from _walk(folder, SkillKind.PLUGIN if is_plugin and not kind_at(folder) else None, 0)


def _existing(target: str | Path) -> Path:
    try:
        os.stat(target)  # noqa: PTH116 - Path would take "" for the current folder
    except OSError as error:
        raise UsageError(f"{_shown(target)}: {error.strerror}") from error
    return Path(target)


def _shown(path: str | Path) -> str:
    return printable(str(path))


def without_duplicates(candidates: Iterable[Candidate]) -> Iterator[Candidate]:
    seen: set[tuple[str, str | None, tuple[str, ...]]] = set()
    for candidate in candidates:
        if (key := (candidate.location, candidate.root, candidate.parts)) not in seen:
            seen.add(key)
            yield candidate


def _on_disk(folder: Path, kind: SkillKind, failure: str | None = None) -> Candidate:
    location = os.path.realpath(folder)
    name = folder.name if folder.name not in ("", "..") else Path(location).name
    return Candidate(printable(name), kind, _shown(folder), location, failure=failure, reached=str(folder))


def _look(folder: Path) -> tuple[list[str], list[str], list[str]]:
    """The names of a folder's other entries, its real folders, and the links among the former."""
    files, folders, links = [], [], []
    with os.scandir(folder) as scan:
        for child in scan:
            if child.is_dir(follow_symlinks=False):
                folders.append(child.name)
                continue
            files.append(child.name)
            if child.is_symlink():
                links.append(child.name)
    return files, folders, links


def _walk(folder: Path, within: SkillKind | None, depth: int) -> Iterator[Candidate]:
    """A skill within a skill is a candidate too, since clients load it. The outer one still holds its files."""
    try:
        if depth > limits.MAX_FOLDER_DEPTH:
            raise OSError(f"over {limits.MAX_FOLDER_DEPTH} folders deep")
        files, folders, links = _look(folder)
    except OSError as error:
        if within is not SkillKind.SKILL:  # a skill's snapshot reports its own gaps
            yield _on_disk(folder, SkillKind.SKILL, describe(error))
        return
    if kind := kind_of(files, folders, nested=within is not None):
        yield _on_disk(folder, kind)
        within = SkillKind.SKILL if within is SkillKind.SKILL else kind
    for name in sorted(folders):
        if name != ".git":
            yield from _walk(folder / name, within, depth + 1)
    if within is not SkillKind.SKILL:
        for name in sorted(links):
            yield from _behind_link(folder / name, depth + 1)
    if within is None:
        packages = [folder / name for name in sorted(files) if name.lower().endswith(".skill")]
        for done in _list_archives([each for each in packages if each.is_file()]):
            yield from _in_archive(done)


def _behind_link(link: Path, depth: int) -> Iterator[Candidate]:
    """A link is followed to a skill, or to a `skills` folder's skills, and never into a search of the disk."""
    if kind_at(link):
        folders = [link]
    elif link.name == "skills" and os.access(link, os.R_OK) and link.is_dir():
        folders = [each for each in sorted(link.iterdir()) if kind_at(each)]
    else:
        return
    for folder in folders:
        # As within a skill, no further link is followed, so there can be no loop.
        if kind := kind_at(folder):
            yield _on_disk(folder, kind)
            yield from _walk(folder, SkillKind.SKILL, depth)


def kind_at(folder: Path, *, nested: bool = False) -> SkillKind | None:
    try:
        files, folders, _ = _look(folder)
    except OSError:
        return None
    return kind_of(files, folders, nested=nested)


def _owner(file: Path) -> Candidate | None:
    """The nearest skill or plugin above a file, within its repository. A skills.md counts when there is no other.

    Failing those, the outermost workspace that the file is part of: memory/MEMORY.md is no workspace of its own.
    """
    real = file.parent.resolve()
    above = []
    for folder in (real, *real.parents):
        above.append(folder)
        if is_repository(folder):
            break

    def as_given(folder: Path) -> Path:
        path = Path(os.path.normpath(file.parent.joinpath(*[".."] * above.index(folder))))
        return path if path.resolve() == folder else folder

    for nested in (True, False):
        for folder in above:
            if kind := kind_at(folder, nested=nested):
                return _on_disk(as_given(folder), kind)
    for folder in reversed(above):
        if is_part((real / file.name).relative_to(folder).as_posix(), locations().workspace):
            return workspace_at(as_given(folder))
    return None


def _list_archives(archives: list[Path]) -> Iterable[Done[Path]]:
    return run_in_workers(archives, _make_lister, processes=1, first_seconds=_LISTING_SECONDS) if archives else ()


def _make_lister() -> AbstractContextManager[Callable[[Path], Iterator[Progress]]]:
    return nullcontext(_list_roots)


def _list_roots(archive: Path) -> Iterator[Progress]:
    package = open_package(str(archive))
    faults = [each.reason for each in package.listing.faults]
    yield Progress(json.dumps([package.roots, faults[:1]]).encode(), _LISTING_SECONDS)


def _in_archive(done: Done[Path]) -> list[Candidate]:
    roots, faults = json.loads(done.payload) if done.payload else ({}, [done.failure or "no result"])
    return packed_in(done.job, roots, faults)


def packed_in(archive: Path, roots: Mapping[str, str], faults: Sequence[str]) -> list[Candidate]:
    """From what a worker found in it: the kind of each skill or plugin by its folder, and what could not be read."""
    name, path, location = printable(archive.name), _shown(archive), os.path.realpath(archive)
    stem = next(name[: -len(ending)] for ending in ARCHIVE_ENDINGS if name.lower().endswith(ending)) or name
    packed = partial(Candidate, location=location, reached=str(archive))
    if faults and not roots:
        return [packed(stem, SkillKind.SKILL, path, root="", failure=faults[0])]
    return [
        packed(root.rpartition("/")[2] or stem, SkillKind(kind), f"{path}/{root}" if root else path, root=root)
        for root, kind in roots.items()
    ]
