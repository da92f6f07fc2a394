"""What a policy's hosts and capabilities make of a skill: matches of their own, and findings that they excuse."""

from collections.abc import Iterator, Sequence
from functools import cache

from skillscan.data import REGISTRY
from skillscan.detect.addresses import addresses_of, denied_by, own_address, trusted_by
from skillscan.detect.capabilities import capability_of
from skillscan.detect.matching import Match
from skillscan.detect.policy import Policy
from skillscan.detect.rules import Rule, rules_by_name
from skillscan.model.facts import Fact
from skillscan.model.report import Suppression
from skillscan.reference.hosts import host_of

HOST_DENIED, HOST_UNLISTED, CAPABILITY_DENIED = POLICY_RULES = ("host-denied", "host-unlisted", "capability-denied")


@cache
def policy_rules() -> dict[str, Rule]:
    """Written like other rules, but a policy decides what they match."""
    return rules_by_name(REGISTRY / "policy-rules.yaml")


def violations(facts: Sequence[Fact], policy: Policy) -> Iterator[Match]:
    if not policy.denied_hosts and policy.only_hosts is None and not policy.denied_capabilities:
        return
    for fact in facts:
        if not fact.is_conduct:
            continue
        if (capability := capability_of(fact)) and capability[0] in policy.denied_capabilities:
            rule = policy_rules()[CAPABILITY_DENIED]
            yield Match(rule, rule.confidence, fact, (), None, (), capability=capability[0])
        for name, address in _host_violations(fact, policy):
            rule = policy_rules()[name]
            yield Match(rule, rule.confidence, fact, (), host_of(address), ())


def _host_violations(fact: Fact, policy: Policy) -> Iterator[tuple[str, str]]:
    for address in addresses_of(fact):
        is_own = address == own_address(fact)
        if is_own and ("our-address" in fact.traits or (fact.object == "variable" and "://" not in address)):
            continue
        if denied_by(address, policy.denied_hosts):
            yield HOST_DENIED, address
        elif policy.only_hosts is not None and not trusted_by(address, (*policy.only_hosts, *policy.allowed_hosts)):
            yield HOST_UNLISTED, address


def allowance(matches: Sequence[Match], policy: Policy) -> Suppression | None:
    """For a finding that is about where data goes or comes from, if every such place is an allowed host."""
    if not policy.allowed_hosts or not all(each.is_about_host and "hidden" not in each.fact.traits for each in matches):
        return None
    addresses = [each for match in matches for fact in (match.fact, *match.together) for each in addresses_of(fact)]
    entries = {trusted_by(each, policy.allowed_hosts) for each in addresses}
    if not entries or None in entries or any(denied_by(each, policy.denied_hosts) for each in addresses):
        return None
    return Suppression(by="policy", reason=f"the policy allows {', '.join(sorted(filter(None, entries)))}")
