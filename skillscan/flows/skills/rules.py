"""The rules for hand-overs, written like an audit's and fitted by the same matcher."""

from functools import cache

from skillscan.data import REGISTRY
from skillscan.detect.claims import Claims
from skillscan.detect.matching import Match, Matcher
from skillscan.detect.rules import RuleSet, rules_by_name
from skillscan.model.facts import Fact
from skillscan.model.skill import Skill, SkillKind

# What one skill says of itself excuses nothing that it does with another's data.
_NO_CLAIMS = Claims(Skill("", SkillKind.SKILL, "", "", ()))


@cache
def flow_rules() -> RuleSet:
    rules = rules_by_name(REGISTRY / "flow-rules.yaml")
    return RuleSet(tuple(rules.values()), "")  # the audit's digest covers registry/


def match_of(fact: Fact) -> Match | None:
    return next(Matcher(flow_rules(), [fact], _NO_CLAIMS).matches(), None)
