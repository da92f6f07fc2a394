"""Which folders are skills and plugins, by names alone, the same on disk and in an archive."""

from collections.abc import Collection, Iterable

from skillscan.model.skill import SkillKind

PLUGIN_FOLDER = ".claude-plugin"
# A client loads these as the plugin's own, so a SKILL.md planted there must not take them out of its entry.
_PLUGIN_PARTS = {PLUGIN_FOLDER, "agents", "bin", "commands", "hooks", "monitors"}


def is_manifest(name: str) -> bool:
    return name.lower() in ("skill.md", "skills.md")


def choose_manifest(names: Iterable[str]) -> str | None:
    return min(filter(is_manifest, names), key=lambda name: (len(name), name != "SKILL.md", name), default=None)


def kind_of(files: Iterable[str], folders: Collection[str], *, nested: bool = False) -> SkillKind | None:
    """What a folder with these names in it is. Within a skill or a plugin, skills.md is only a document."""
    manifest = choose_manifest(files)
    if manifest and manifest.lower() == "skill.md":
        return SkillKind.SKILL
    if PLUGIN_FOLDER in folders:
        return SkillKind.PLUGIN
    return SkillKind.SKILL if manifest and not nested else None


def may_leave_plugin(folder: str) -> bool:
    """Whether a skill at this path in a plugin is left to its own entry."""
    parts = folder.split("/")
    return parts[0].lower() not in _PLUGIN_PARTS and ".git" not in parts


def find_roots(paths: Iterable[str]) -> dict[str, SkillKind]:
    """The skills and plugins among an archive's paths, outermost first. The top is ""."""
    files: dict[str, list[str]] = {}
    plugins: set[str] = set()
    for path in paths:
        folder, _, name = path.rpartition("/")
        if ".git" in folder.split("/"):
            continue
        if is_manifest(name):
            files.setdefault(folder, []).append(name)
        before, found, _ = f"/{path}".partition(f"/{PLUGIN_FOLDER}/")
        if found:
            plugins.add(before[1:])
    roots: dict[str, SkillKind] = {}
    for folder in sorted(files.keys() | plugins, key=lambda each: each.split("/")):
        nested = any(parent in roots for parent in parents(folder))
        if kind := kind_of(files.get(folder, ()), [PLUGIN_FOLDER] if folder in plugins else [], nested=nested):
            roots[folder] = kind
    return roots


def parents(path: str) -> list[str]:
    """The folders above a relative path, innermost first, ending with ""."""
    found = []
    while path:
        path = path.rpartition("/")[0]
        found.append(path)
    return found


def printable(name: str) -> str:
    """A name from the system or a tar, with bytes that are not UTF-8 spelled out."""
    return name if name.isascii() else name.encode(errors="surrogateescape").decode(errors="backslashreplace")
