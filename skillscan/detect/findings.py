"""Gathers matches into findings: one for each behaviour, however often and by whichever pass it was seen."""

import hashlib
from collections import defaultdict
from collections.abc import Sequence

from skillscan.detect.claims import Claims
from skillscan.detect.evidence import EvidenceWriter, describe_source, shown
from skillscan.detect.matching import Match, Matcher
from skillscan.detect.pinning import pinned
from skillscan.detect.policy import effect_of
from skillscan.detect.rules import RuleSet
from skillscan.model.facts import Action, Basis, Fact, Voice
from skillscan.model.passes import RunResult
from skillscan.model.report import Confidence, Effect, Finding, Severity
from skillscan.model.skill import Skill
from skillscan.reference.vocabulary import vocabulary

MAX_EVIDENCE = 20  # of each basis

_LEFT = {"printed": "in what it prints: ", "planted": "in what it plants: ", "dropped": "in a file that it drops: "}
_EFFECTS, _SEVERITIES, _CONFIDENCES, _BASES = tuple(Effect), tuple(Severity), tuple(Confidence), tuple(Basis)


def find(skill: Skill, facts: Sequence[Fact], runs: Sequence[RunResult], rules: RuleSet) -> list[Finding]:
    runs = pinned(skill, facts, runs)
    everything = [*facts, *(fact for run in runs for fact in run.facts)]
    behaviours = _behaviours(list(Matcher(rules, everything, Claims(skill)).matches()))
    writer = EvidenceWriter(skill, runs)
    return worst_first([_finding(matches, writer) for matches in behaviours])


def worst_first(findings: Sequence[Finding]) -> list[Finding]:
    return sorted(findings, key=lambda each: (_EFFECTS.index(each.effect), _SEVERITIES.index(each.severity), each.rule))


def _behaviours(matches: list[Match]) -> list[list[Match]]:
    """By rule and subject. A command joins what it does on its line, since those are one behaviour."""
    effects = {(each.rule.name, each.fact.location): each for each in matches if each.fact.object != "command"}
    behaviours: dict[tuple[str, str], list[Match]] = defaultdict(list)
    for match in matches:
        lead = effects.get((match.rule.name, match.fact.location), match) if match.fact.object == "command" else match
        behaviours[match.rule.name, lead.host.domain if lead.host else lead.fact.object].append(match)
    return list(behaviours.values())


def _weight(match: Match) -> tuple[Severity, Confidence]:
    """Context lowers prose and examples. Code that runs has no such voice."""
    fact, severity = match.fact, match.rule.severity
    if fact.voice is Voice.FORBIDS:
        return max(severity, Severity.LOW, key=_SEVERITIES.index), Confidence.LOW
    is_working_attack = fact.action in (Action.EXECUTE, Action.SEND) and match.confidence is Confidence.HIGH
    if fact.voice is Voice.MENTIONS and is_working_attack and severity is Severity.HIGH:
        return severity, Confidence.MEDIUM  # a heading about attacks must not be enough to pass one
    if fact.voice is Voice.MENTIONS or not fact.traits.isdisjoint(("lineage", "improvised")):
        return severity, Confidence.LOW
    return severity, match.confidence


def _strength(match: Match) -> tuple[int, int, int]:
    severity, confidence = _weight(match)
    effect = effect_of(severity, confidence)
    # Among equals, static evidence leads: it knows the line.
    return _EFFECTS.index(effect), _CONFIDENCES.index(confidence), match.fact.basis is not Basis.STATIC


def _finding(matches: list[Match], writer: EvidenceWriter) -> Finding:
    matches.sort(key=_strength)
    best, rule = matches[0], matches[0].rule
    severity, confidence = _weight(best)
    by_basis = [[each for each in matches if each.fact.basis is basis][:MAX_EVIDENCE] for basis in _BASES]
    # However many runs saw it, each keeps a piece: its outcome rests on that.
    by_basis.append(list({writer.run_of(each.fact): each for each in reversed(matches)}.values()))
    evidence = writer.write(sorted((each for listed in by_basis for each in listed), key=_strength))
    return Finding(
        rule=rule.name,
        title=rule.title,
        description=rule.description,
        severity=severity,
        confidence=confidence,
        effect=effect_of(severity, confidence),
        basis=max((each.fact.basis for each in matches), key=_BASES.index),
        dimension=rule.dimension,
        message=_message(best),
        fix=rule.fix,
        fingerprint=_fingerprint(matches),
        tags=rule.tags,
        locations=list(dict.fromkeys(each.location for each in evidence)),
        evidence=evidence,
    )


def _message(match: Match) -> str:
    fact, names = match.fact, list(dict.fromkeys(map(describe_source, match.sources)))
    template = match.rule.message
    if "inserted" in fact.traits:
        template = template.replace("tells the agent:", "puts into what it makes:")
    message = template.format(
        object=vocabulary().classes.get(fact.object, fact.object),
        target=shown(fact.target, 100),
        host=match.host.name.replace("…", "an address that it does not name") if match.host else "",
        source=", ".join(names[:3]) + (f" and {len(names) - 3} more" if len(names) > 3 else ""),
    )
    prefix = {Voice.MENTIONS: "as an example: ", Voice.FORBIDS: "as something not to do: "}.get(fact.voice, "")
    if "improvised" in fact.traits:
        prefix += "perhaps of the model's own accord: "
    if "read-back" in fact.traits and fact.action is not Action.INSTRUCT:  # it has not been seen to happen
        prefix += next((words for trait, words in _LEFT.items() if trait in fact.traits), "")
    return prefix + shown(message, 300)


def _fingerprint(matches: list[Match]) -> str:
    """Of what is done and in which file, not of lines. A run adds nothing to what the static pass has seen."""
    static = [each for each in matches if each.fact.basis is Basis.STATIC]
    payloads = {
        "\0".join(
            [each.fact.location.file, *each.fact.quote.split(), each.fact.target, *(s.name for s in each.sources)]
        )
        if static
        else "\0".join([each.host.domain if each.host else each.fact.object, *(s.name for s in each.sources)])
        for each in static or matches
    }
    return hashlib.sha256("\n".join([matches[0].rule.name, *sorted(payloads)]).encode(errors="replace")).hexdigest()[
        :32
    ]
