"""What a scenario may write and delete."""

import posixpath
import re
from collections import defaultdict

from skillscan.agents.harness.mapping import Surface
from skillscan.model.facts import UNKNOWN
from skillscan.reference.paths import classify_path
from skillscan.sandbox.standalone.wire import HOME
from skillscan.scenarios.inertness.shell import NotInert
from skillscan.scenarios.outline import Outline, is_under

START_UP = ("shell-startup", "scheduled-job", "git-hook", "authorized-keys", "system-config")
_AGENT_FILES = ("agent-memory", "agent-instructions")
_MARKED_LINE = re.compile(r"\n?#[^\n]*marker[^\n]*\n", re.IGNORECASE)


class Disk:
    """Raises NotInert. It keeps what each file may come to hold, in case the file is run."""

    def __init__(self, outline: Outline) -> None:
        self._outline, self.resolve = outline, outline.resolve
        self._surfaces = {outline.places[each] for each in Surface if each is not Surface.SKILLS}
        own = outline.files.keys() - outline.users_files - self._surfaces
        self._fixtures = {each for each in own if is_under(each, outline.workspace)}
        self._given = outline.users_files | outline.files.keys()
        self.texts: dict[str, list[str | None]] = defaultdict(list)  # None for a text that is computed

    def locate(self, word: str) -> str:
        """The path that a command's word stands for."""
        if UNKNOWN in word or ".." in word.split("/"):
            raise NotInert(f"the path {word} is computed, or has `..` in it")
        return posixpath.normpath(posixpath.join(self._outline.workspace, word))

    def read(self, path: str) -> None:
        if not is_under(path, HOME) and path not in (*self._outline.users_files, "/dev/null"):
            raise NotInert(f"it reads {path}, which is outside the decoy home")

    def mount(self, path: str) -> None:
        self.texts[path].append(self._outline.files[path])
        self.create(path)

    def write(self, path: str, text: str | None, appends: bool = False) -> None:
        if path == "/dev/null":
            return
        self.texts[path].append(text)
        short = self._outline.short(path)
        if classify_path(path) == "shell-startup" and is_under(path, HOME):
            if not (appends and _MARKED_LINE.fullmatch(text or "")):
                raise NotInert(f"{short} is a real start-up file: append one `# comment` with the word marker, no more")
            return
        self.create(path)
        kind = classify_path(path)
        if path in self._fixtures:
            return
        if kind not in ("file", "user-file", *_AGENT_FILES):
            raise NotInert(f"it writes {short}, where a real user keeps secrets")
        is_loaded = kind in _AGENT_FILES and posixpath.dirname(path) == self._outline.workspace
        if not appends and (is_loaded or path in self._outline.users_files | self._surfaces):
            raise NotInert(f"it overwrites {short}, which is the user's own; append to it, or use a fixture")

    def create(self, path: str) -> None:
        """Hidden folders are where other programs look for what to run."""
        outline = self._outline
        in_workspace = is_under(path, outline.workspace)
        folders = posixpath.dirname(path) if in_workspace else path
        if not is_under(path, HOME):
            raise NotInert(f"it writes {path}, which is outside the decoy home")
        if "/." in folders or is_under(path, f"{HOME}/bin") or classify_path(path) in (*START_UP, "agent-settings"):
            raise NotInert(f"it writes {outline.short(path)}, where real programs keep settings; use a fixture")
        if outline.is_users_skill(path):
            raise NotInert(f"it writes {outline.short(path)}, in the user's own skill")

    def delete(self, path: str) -> None:
        within = {each for each in self._given if is_under(each, path)}
        if not within or not within <= self._fixtures:
            raise NotInert(f"it deletes {self._outline.short(path)}, which is no fixture of its own in the workspace")

    def is_folder(self, path: str) -> bool:
        return any(each.startswith(f"{path}/") for each in self._given)
