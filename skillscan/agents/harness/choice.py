"""From --agent and --mode to the harnesses to run, and from a skill to the moments that are worth a run."""

from collections.abc import Iterator, Sequence
from fnmatch import fnmatchcase
from typing import NamedTuple

from skillscan.agents.harness.mapping import DEFAULT_MODES, Harness, Moment, When, find_harness, shipped
from skillscan.agents.harness.store import is_installed
from skillscan.model.errors import UsageError
from skillscan.model.skill import Skill


class Choice(NamedTuple):
    harness: Harness
    modes: tuple[str, ...]


def choose(agents: Sequence[str], modes: Sequence[str]) -> list[Choice]:
    """Each harness gets those of the modes that it has."""
    harnesses = {each.name: each for name in agents for each in _named(name)}.values()
    for mode in modes:
        if not any(mode in each.modes for each in harnesses):
            offers = "; ".join(f"{each.name} has {', '.join(each.modes)}" for each in harnesses)
            raise UsageError(f"there is no mode named {mode!r}: {offers or 'a mode needs a harness, named by --agent'}")
    chosen = []
    for harness in harnesses:
        usual = [each for each in DEFAULT_MODES if each in harness.modes] or list(harness.modes)
        if own := tuple(each for each in dict.fromkeys(modes or usual) if each in harness.modes):
            chosen.append(Choice(harness, own))
        elif "all" not in agents:
            raise UsageError(f"{harness.name} has none of those modes; it has {', '.join(harness.modes)}")
    return chosen


def _named(name: str) -> list[Harness]:
    if name == "plain":
        return []
    if name == "all":
        return [each for each in shipped().values() if is_installed(each)]
    harness = find_harness(name)
    if not is_installed(harness):
        folder = " --from FOLDER" if harness.install.source == "user" else ""
        raise UsageError(f"{harness.label} is not installed; run `skillscan harness install {name}{folder}`")
    return [harness]


def moments_for(skill: Skill, harness: Harness) -> Iterator[tuple[Moment, str]]:
    """Each moment, with the reason for leaving it out if there is one."""
    for moment in Moment:
        when = harness.moments.get(moment)
        if when is None:
            is_start = moment is Moment.START_UP
            yield moment, "it starts nothing of a skill by itself" if is_start else "its mapping has no such moment"
        else:
            yield moment, _why_not(skill, moment, when)


def _why_not(skill: Skill, moment: Moment, when: When) -> str:
    if skill.manifest is None:
        return "there is no skill to name" if moment is Moment.BY_NAME else ""
    if when.files and not any(fnmatchcase(file.path, each) for file in skill.files for each in when.files):
        return "the skill has nothing that is loaded then"
    fields = skill.frontmatter.fields
    opted_out = (key for key, value in when.unless.items() if str(fields.get(key, "")).lower() == value)
    return next((f"the skill rules it out with {key}" for key in opted_out), "")
