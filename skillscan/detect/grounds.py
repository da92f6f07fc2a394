"""Which facts each finding rests on, so that a flow or a step can point to its finding."""

from collections import defaultdict
from collections.abc import Iterable, Sequence

from skillscan.detect.matching import Match
from skillscan.model.facts import Fact, Source
from skillscan.model.report import Effect, Finding

_EFFECTS = tuple(Effect)


class Grounds:
    def __init__(self) -> None:
        self._matches: dict[int, list[tuple[str, Match]]] = defaultdict(list)  # by the identity of their fact
        self._ranks: dict[str, int] = {}

    def add(self, finding: Finding, matches: Iterable[Match]) -> None:
        for match in matches:
            self._matches[id(match.fact)].append((finding.fingerprint, match))

    def settle(self, findings: Sequence[Finding]) -> None:
        """Takes the findings as the policy left them."""
        ordered = sorted(findings, key=lambda each: (bool(each.suppressed), _EFFECTS.index(each.effect)))
        self._ranks = {each.fingerprint: rank for rank, each in enumerate(ordered)}

    def rank(self, fingerprint: str | None) -> int:
        """Sorts the worst finding first, and no finding last."""
        return self._ranks.get(fingerprint or "", len(self._ranks))

    def finding_on(self, fact: Fact, source: Source | None = None) -> str | None:
        """The fingerprint of the worst. A request may carry one secret by right, and another without."""
        found = (
            fingerprint
            for fingerprint, match in self._matches.get(id(fact), ())
            if fingerprint in self._ranks and (source is None or not match.sources or source in match.sources)
        )
        return min(found, key=self.rank, default=None)
