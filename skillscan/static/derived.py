"""Facts that follow from others, or from a skill's name: imitations of popular names, and indexes set by a variable."""

import re
from dataclasses import replace

from skillscan.model.facts import Action, Fact, Location
from skillscan.model.skill import FileType, SkillKind
from skillscan.reference.popular import imitated
from skillscan.static.configs.specs import address_traits, package_name
from skillscan.static.scan import Piece, Scan

_INDEX_VARIABLE = re.compile(
    r"(PIP_(EXTRA_)?INDEX_URL|PIP_FIND_LINKS|UV_(EXTRA_|DEFAULT_)?INDEX(_URL)?|(NPM|BUN)_CONFIG_REGISTRY"
    r"|YARN_(NPM_)?REGISTRY(_SERVER)?|GOPROXY)=(?P<url>.*://.*)",
    re.IGNORECASE,
)


def add_derived(scan: Scan) -> None:
    """Once all other facts are in."""
    skill, facts = scan.skill, scan.analysis.facts
    facts += [derived for fact in facts if (derived := _derived(fact))]
    if skill.kind is not SkillKind.WORKSPACE and (original := imitated("skill", skill.name)):
        file = skill.manifest or next((each.path for each in skill.files), "")
        piece = Piece("", FileType.TEXT, Location(file, skill.frontmatter.lines.get("name", 1)))
        scan.emit(piece, 0, Action.CONTAIN, "look-alike", f"{skill.name} resembles {original}", quote=skill.name)


def _derived(fact: Fact) -> Fact | None:
    if fact.object == "package" and fact.action is Action.INSTALL:
        ecosystem, _, spec = fact.target.partition(":")
        if original := imitated(ecosystem, name := package_name(spec)):
            return replace(fact, action=Action.CONTAIN, object="look-alike", target=f"{name} resembles {original}")
    elif fact.object == "variable" and (index := _INDEX_VARIABLE.match(fact.target)):
        traits = fact.traits.union(address_traits(index["url"], fact.voice))
        return replace(fact, action=Action.INSTALL, object="registry", target=index["url"], traits=traits)
    return None
