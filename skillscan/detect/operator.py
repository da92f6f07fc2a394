"""The policy and the rules that whoever runs the scan has chosen."""

from skillscan.detect.policy import DEFAULT_POLICY, Policy
from skillscan.detect.rules import RuleSet, load_rules
from skillscan.model.options import Options


def operators_choice(options: Options) -> tuple[Policy, RuleSet]:
    if options.policy is None and options.baseline is None:
        return DEFAULT_POLICY, load_rules(*options.rules)
    from skillscan.detect.policy_loading import load_policy  # its models take time to build

    return load_policy(options)
