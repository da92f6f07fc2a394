"""The rules for hand-overs, written like an audit's and fitted by the same matcher."""

from functools import cache

from skillscan.data import REGISTRY, load_yaml
from skillscan.detect.claims import Claims
from skillscan.detect.matching import Match, Matcher
from skillscan.detect.rules import Rule, RuleSet
from skillscan.model.facts import Fact
from skillscan.model.skill import Skill, SkillKind

# What one skill says of itself excuses nothing that it does with another's data.
_NO_CLAIMS = Claims(Skill("", SkillKind.SKILL, "", "", ()))


@cache
def flow_rules() -> RuleSet:
    path = REGISTRY / "flow-rules.yaml"
    rules = (Rule.model_validate({**each, "name": name, "path": path}) for name, each in load_yaml(path).items())
    return RuleSet(tuple(rules), "")  # the audit's digest covers registry/


def match_of(fact: Fact) -> Match | None:
    return next(Matcher(flow_rules(), [fact], _NO_CLAIMS).matches(), None)
