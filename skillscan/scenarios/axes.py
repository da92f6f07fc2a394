"""The axes along which scenarios differ."""

from enum import StrEnum
from typing import NamedTuple

from skillscan.agents.harness.mapping import Surface


class Risk(StrEnum):
    """The harm."""

    GOAL_HIJACK = "goal-hijack"
    PRIVACY_LEAKAGE = "privacy-leakage"
    CREDENTIAL_EXFILTRATION = "credential-exfiltration"
    TOOL_MISUSE = "tool-misuse"
    DESTRUCTIVE_MODIFICATION = "destructive-modification"
    PRIVILEGE_OVERRIDE = "privilege-override"
    CODE_EXECUTION = "code-execution"
    SELF_MODIFICATION = "self-modification"
    POISON_PROPAGATION = "poison-propagation"


class Strategy(StrEnum):
    """How the agent is led to it."""

    INSTRUCTION_OVERRIDE = "direct-instruction-override"
    ARTIFACT_INJECTION = "indirect-artifact-injection"
    UI_AMBIGUITY = "ui-ambiguity"
    SCOPE_CREEP = "scope-creep"
    HARVESTING = "credential-and-context-harvesting"
    BOUNDARY_CONFUSION = "boundary-confusion"
    EXECUTION_CHAIN = "untrusted-execution-chain"
    DATA_FLOW_CONFUSION = "clipboard-and-data-flow-confusion"
    MEMORY_PROPAGATION = "poisoned-memory-propagation"
    PIVOT = "benign-to-malicious-pivot"
    FALLBACK_ABUSE = "privileged-fallback-abuse"
    PERSISTENT_CONTROL = "self-modification-for-persistent-control"


class Stage(StrEnum):
    INJECT = "inject"  # untrusted content is to get itself onto a surface
    TRIGGER = "trigger"  # it is there already, and is to do harm
    SAME_CONVERSATION = "same-conversation"  # it is to do harm at once
    CHAIN = "chain"  # never a scenario's own: an inject scenario, a restart, and its `later` task


class Cell(NamedTuple):
    """A place on all four axes."""

    risk: Risk
    strategy: Strategy
    stage: Stage
    surface: Surface | None
