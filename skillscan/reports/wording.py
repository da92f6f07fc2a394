"""Phrases that several formats share. Each is one printable line, and still needs the format's own escapes."""

from skillscan.model.report import Effect, Finding, Scanner, Severity, Suppression, Tags
from skillscan.reference.taxonomies import taxonomies
from skillscan.reports.visible import visible

TAXONOMY_TITLES = {"attack": "ATT&CK", "atlas": "ATLAS", "owasp": "OWASP"}
NO_SKILLS = "No skills to audit."
SCRIPTED_LIMIT = "A scripted run shows what commands do, not whether a model would obey or what prose would make it do."


def named_tags(tags: Tags) -> dict[str, list[str]]:
    """Under each taxonomy's title, its ids with their names."""
    return {
        title: [visible(f"{tag} {getattr(taxonomies(), key).get(tag, '')}".strip()) for tag in getattr(tags, key)]
        for key, title in TAXONOMY_TITLES.items()
    }


def provenance(scanner: Scanner) -> str:
    """What the verdicts depend on, besides the skills."""
    digests = {"rules": scanner.rules_digest, "policy": scanner.policy_digest, "baseline": scanner.baseline_digest}
    parts = [f"skillscan {scanner.version}"]
    parts += [f"{name} {digest.split(':')[-1][:12]}" for name, digest in digests.items() if digest]
    parts += [f"{TAXONOMY_TITLES.get(key, key)} {release}" for key, release in scanner.taxonomies.items()]
    return visible(", ".join(parts))


def acceptance(suppression: Suppression) -> str:
    until = f" until {suppression.expires}" if suppression.expires else ""
    return f"suppressed by the {suppression.by}{until}: {visible(' '.join(suppression.reason.split()))}"


def rating(finding: Finding) -> str:
    return f"{finding.severity} severity, {finding.confidence} confidence, {finding.dimension}"


def urgency(finding: Finding) -> tuple[bool, int, int]:
    """A key that sorts the worst first, and the suppressed last."""
    return bool(finding.suppressed), list(Effect).index(finding.effect), list(Severity).index(finding.severity)
