"""The policy and the rules that whoever runs the scan has chosen."""

from skillscan.detect.policy import Policy
from skillscan.detect.rules import RuleSet, load_rules
from skillscan.model.options import Options


def operators_choice(options: Options) -> tuple[Policy, RuleSet]:
    return Policy(), load_rules(*options.rules)
