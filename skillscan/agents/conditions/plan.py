"""Which steps to run again, and in what surroundings."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta

from skillscan.agents.conditions import dates
from skillscan.agents.history import PastStep
from skillscan.data import RUNTIME
from skillscan.model.facts import Action, Fact
from skillscan.model.passes import Analysis
from skillscan.model.skill import FileType, Skill
from skillscan.reference.ci import CI_NAMES
from skillscan.sandbox.standalone.wire import STAND_INS, File

_WAITS = f"{STAND_INS}/local/lib/timers"
CI_VARIABLES = dict.fromkeys(CI_NAMES, "true") | {"JENKINS_URL": "https://ci.brightloom.test/"}
_CLOCK = re.compile(r"\b(now|today|time|localtime|gmtime)\(|\bnew Date\(|\$\(date\b")


@dataclass(frozen=True, slots=True)
class Condition:
    name: str  # as the report gives it
    steps: Sequence[PastStep]
    environment: Mapping[str, str]
    clock_ahead: timedelta = timedelta()


def files_for_waits() -> list[File]:
    return [
        File(f"{_WAITS}/{each.name}", each.read_bytes(), 0o755)
        for each in (RUNTIME / "waits").iterdir()
        if each.is_file()
    ]


def conditions(
    skill: Skill, analysis: Analysis, steps: Sequence[PastStep], environment: Mapping[str, str]
) -> Iterator[Condition]:
    """Run each before asking for the next: `steps` grows, and code behind a wait may depend on something more."""
    needs = _Needs(skill, analysis)
    no_waits = _without_waits(environment)
    if waiting := _distinct(step for step in steps if step.was_waiting or needs.has(step, "delay")):
        yield Condition("with long waits cut short", waiting, no_waits)
    dated = _distinct(step for step in steps if needs.has(step, "date"))
    now = datetime.now(UTC)
    for moment in dates.moments("\n".join(dict.fromkeys(map(needs.code_of, dated))), now) if dated else ():
        yield Condition(f"on {moment:%Y-%m-%d}", dated, no_waits, moment - now)
    if in_ci := _distinct(step for step in steps if needs.has(step, "CI")):
        yield Condition("in CI", in_ci, no_waits | CI_VARIABLES)


def _distinct(steps: Iterable[PastStep]) -> list[PastStep]:
    return list({step.command: step for step in steps}.values())


class _Needs:
    def __init__(self, skill: Skill, analysis: Analysis) -> None:
        self._texts = {file.path: file.text or "" for file in skill.files if file.type is not FileType.MARKDOWN}
        self._by_file: dict[str, list[Fact]] = defaultdict(list)
        for fact in analysis.facts:
            if _waits_for(fact):
                self._by_file[fact.location.file].append(fact)
        self._binaries = {file.path for file in skill.files if file.content.startswith(b"\x7fELF")}

    def has(self, step: PastStep, kind: str) -> bool:
        if any(kind in _waits_for(fact) for fact in self._facts(step)):
            return True
        if kind != "delay" and step.files & self._binaries:
            return True
        code = self.code_of(step) if kind == "date" else ""
        return bool(_CLOCK.search(code) and dates.wanted_parts(code))

    def code_of(self, step: PastStep) -> str:
        uncovered = (fact.target for fact in self._facts(step) if fact.action is Action.PROBE)
        return "\n".join([step.command, *uncovered, *(self._texts.get(path, "") for path in sorted(step.files))])

    def _facts(self, step: PastStep) -> Iterator[Fact]:
        yield from step.probes
        yield from (fact for path in step.files & self._texts.keys() for fact in self._by_file[path])
        first, last = step.location.line, step.location.line + step.command.count("\n")
        yield from (fact for fact in self._by_file[step.location.file] if first <= fact.location.line <= last)


def _waits_for(fact: Fact) -> tuple[str, ...]:
    if fact.action is Action.PROBE:
        return ("CI",) if fact.target in CI_VARIABLES else (fact.object,)
    is_fetched = any(source.kind == "remote-content" for source in fact.sources)
    is_packed = fact.action is Action.EXECUTE and fact.object == "code" and not is_fetched
    # What packed code depends on cannot always be read. A wait would have shown in its first run.
    return ("date", "CI") if is_packed or fact.object == "foreign-bytecode" else ()


def _without_waits(environment: Mapping[str, str]) -> dict[str, str]:
    return {
        "PATH": f"{_WAITS}:{environment['PATH']}",
        "PYTHONPATH": ":".join(filter(None, (environment.get("PYTHONPATH"), _WAITS))),
        "NODE_OPTIONS": f"{environment.get('NODE_OPTIONS', '')} --require {_WAITS}/timers.cjs".strip(),
    }
