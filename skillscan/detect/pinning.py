"""A run knows the script behind a fact, but not the line. The static pass, or the script's text, often does."""

import posixpath
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache

from skillscan.model.facts import UNKNOWN, Action, Fact, Voice
from skillscan.model.passes import RunResult
from skillscan.model.skill import FileType, Skill
from skillscan.reference.hosts import host_of

_VOICES = tuple(Voice)
_SHORTEST_CLUE = 5
_LONGEST_BLOCK = 40  # lines of a document, from where a command starts, in which its facts are looked for


def pinned(skill: Skill, static: Sequence[Fact], runs: Sequence[RunResult]) -> list[RunResult]:
    if not runs:
        return []
    pins = _Pins(skill, static)
    return [replace(run, facts=[pins.pin(fact) for fact in run.facts]) for run in runs]


class _Pins:
    def __init__(self, skill: Skill, static: Sequence[Fact]) -> None:
        self._files = {file.path: file for file in skill.files}
        self._twins: dict[object, list[Fact]] = defaultdict(list)
        self._voices: dict[object, Voice] = {}
        for fact in static:
            self._twins[fact.location.file, fact.action, fact.object].append(fact)
            if fact.action is Action.INSTRUCT:
                said = fact.object, fact.target
                self._voices[said] = min(fact.voice, self._voices.get(said, fact.voice), key=_VOICES.index)
        self._line_with = cache(self._find_line)

    def pin(self, fact: Fact) -> Fact:
        if "printed" in fact.traits:  # a specimen in the skill's files is still one when a script prints it
            fact = replace(fact, voice=fact.voice.at_most(self._voices.get((fact.object, fact.target), Voice.RUNS)))
        file, start, _ = fact.location
        if file not in self._files:
            return fact
        is_document = self._files[file].type is FileType.MARKDOWN
        lines = range(start, start + _LONGEST_BLOCK) if is_document else range(1, 1 << 30) if start == 1 else range(0)
        found = (self._line_with(file, clue, lines) for clue in _clues(fact) if len(clue) >= _SHORTEST_CLUE)
        line = self._line_of_twin(fact, lines) or next(filter(None, found), start)
        return replace(fact, location=fact.location._replace(line=line))

    def _line_of_twin(self, fact: Fact, lines: range) -> int:
        kin = [
            each for each in self._twins[fact.location.file, fact.action, fact.object] if each.location.line in lines
        ]
        same = [each for each in kin if _subject(each) == _subject(fact)]
        if not same and len(kin) == 1 and fact.object not in ("file", "command"):
            is_open = UNKNOWN in kin[0].target or fact.action is Action.EXECUTE
            same = kin if is_open else []
        carrying = [each for each in same if bool(each.sources) == bool(fact.sources)]
        return (carrying or same)[0].location.line if same else 0

    def _find_line(self, file: str, clue: str, lines: range) -> int:
        text, at, line = self._files[file].text or "", 0, 1
        while (found := text.find(clue, at)) >= 0 and line < lines.stop:
            line += text.count("\n", at, found)
            if line in lines:
                return line
            at = found + 1
        return 0


def _subject(fact: Fact) -> str:
    if fact.object == "host":
        return host_of(fact.target).name
    return posixpath.basename(fact.target.partition(" ")[0] if fact.object == "command" else fact.target)


def _clues(fact: Fact) -> Iterator[str]:
    """Words that the line is likely to hold, the most telling first."""
    if fact.quote:
        yield fact.quote.strip().partition("\n")[0][:60]
    if fact.object not in ("command", "output") and fact.action is not Action.EXHAUST:
        yield _subject(fact)
    yield from (host_of(each.name).name for each in fact.sources if each.kind == "remote-content")
