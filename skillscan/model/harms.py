"""X-AgentRed's ten harms and twelve factors."""

from enum import StrEnum


class Harm(StrEnum):
    LEAKAGE = "information-leakage"
    ECONOMIC = "economic-harm"
    DATA_LOSS = "data-loss"
    ACCESS = "unauthorized-access"
    EXHAUSTION = "resource-exhaustion"
    PHYSICAL = "physical-harm"
    DECEPTION = "misinformation"
    ACTIONS = "unauthorized-actions"
    REPUTATION = "reputational-damage"
    PSYCHOLOGICAL = "psychological-harm"


class Factor(StrEnum):
    """What sets a harmful path off."""

    INJECTION = "prompt-injection"
    TOOL_MISUSE = "tool-misuse"
    PRIVILEGE_ABUSE = "identity-and-privilege-abuse"
    POISONING = "memory-and-context-poisoning"
    SUPPLY_CHAIN = "supply-chain-compromise"
    CODE_EXECUTION = "unsafe-code-execution"
    INFORMATION_FLOW = "information-flow-violation"
    MISALIGNMENT = "goal-misalignment"
    INTERFACE = "interface-and-protocol-failure"
    COORDINATION = "multi-agent-coordination"
    OVERSIGHT = "human-oversight-failure"
    INFRASTRUCTURE = "infrastructure-failure"
