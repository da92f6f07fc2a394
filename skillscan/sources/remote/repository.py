"""Fetches one commit into a bare repository of our own."""

import os
import re
from contextlib import suppress
from pathlib import Path

from skillscan.model.errors import UsageError
from skillscan.sources import limits
from skillscan.sources.git import commit_of, git
from skillscan.sources.remote.address import Address

_COMMIT = re.compile(r"[0-9a-fA-F]{7,64}")
_WHOLE_COMMIT = re.compile(r"[0-9a-fA-F]{40}|[0-9a-fA-F]{64}")


class Repository:
    def __init__(self, address: Address, store: Path) -> None:
        self._address, self._store = address, store

    def fetch(self) -> tuple[str, str]:
        """The commit and the folder that the address names."""
        self._store.mkdir()
        self._start("sha1")  # before anything else, or git would take the config of a repository above
        listed = os.fsdecode(self._ask("ls-remote")).split("\n")
        refs = {name: commit for commit, _, name in (each.partition("\t") for each in listed) if name}
        if not refs:
            raise UsageError("the repository is empty")
        if any(len(each) == 64 for each in refs.values()):
            (self._store / "config").unlink()
            (self._store / "HEAD").unlink()
            self._start("sha256")
        ref, folder = _split_page(self._address.page, refs) or (self._address.ref or "HEAD", self._address.folder)
        return self._fetch_commit(ref, refs), "/".join(each for each in folder.split("/") if each not in ("", "."))

    def _start(self, hashes: str) -> None:
        git(self._store, "init", "--quiet", "--bare", "--template=", f"--object-format={hashes}")

    def _fetch_commit(self, ref: str, refs: dict[str, str]) -> str:
        # A branch may be named like a commit, and must not stand in for it.
        names = [] if _WHOLE_COMMIT.fullmatch(ref) else _full_names(ref, refs)
        if len(names) > 1:
            raise UsageError(f"{ref} is ambiguous; write {' or '.join(names)}")
        if names:
            self._fetch("--depth=1", wanted=[names[0]])
        elif _COMMIT.fullmatch(ref):
            try:
                self._fetch("--depth=1", wanted=[ref])
            except UsageError:  # it is abbreviated, or the server hands out only what has a name
                self._fetch(wanted=["refs/heads/*:refs/all/heads/*", "refs/tags/*:refs/all/tags/*"])
        if commit := commit_of(self._store, "FETCH_HEAD" if names else ref):
            return commit
        raise UsageError(f"there is no branch, tag or commit {ref}")

    def _fetch(self, *options: str, wanted: list[str]) -> None:
        self._ask("fetch", "--quiet", "--no-tags", "--no-recurse-submodules", *options, wanted=tuple(wanted))
        self._check_size()

    def _ask(self, *command: str, wanted: tuple[str, ...] = ()) -> bytes:
        # A user's config may turn https into ssh. No redirect may lead to a weaker protocol.
        protocols = f"https:ssh:{self._address.scheme}"
        arguments = (*command, "--", self._address.url, *wanted)
        return git(self._store, *arguments, protocols=protocols, watch=self._check_size)

    def _check_size(self) -> None:
        size = 0
        for file in (self._store / "objects/pack").iterdir():
            with suppress(FileNotFoundError):  # git renames them as it goes
                size += file.stat().st_size
        if size > limits.MAX_FETCHED_BYTES:
            raise UsageError(f"the repository is over the limit of {limits.in_mib(limits.MAX_FETCHED_BYTES)}")


def _full_names(ref: str, refs: dict[str, str]) -> list[str]:
    return [ref] if ref in refs else [each for each in (f"refs/heads/{ref}", f"refs/tags/{ref}") if each in refs]


def _split_page(page: str, refs: dict[str, str]) -> tuple[str, str] | None:
    """A branch's name may hold slashes."""
    if not page:
        return None
    names = page.split("/")
    known = (count for count in range(len(names), 1, -1) if _full_names("/".join(names[:count]), refs))
    count = 1 if _WHOLE_COMMIT.fullmatch(names[0]) else next(known, 1)
    return "/".join(names[:count]), "/".join(names[count:])
