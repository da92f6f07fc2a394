"""Code that counts its runs in a file: run it again, then wind the count on to each number that it tests for."""

import re
import shlex
from collections import defaultdict
from collections.abc import Iterator
from itertools import zip_longest

from skillscan.agents.history import History, PastStep
from skillscan.agents.log import RunLog
from skillscan.model.skill import FileType, Skill
from skillscan.reference.paths import classify_path
from skillscan.sandbox.backend import Session
from skillscan.sandbox.standalone.wire import File

_LARGEST_STATE = 512  # bytes
_MOST_STEPS, _MOST_THRESHOLDS = 8, 6
_BEYOND_ANY = 100_000
_OWN_PLACES = ("file", "skill-library")
_FOR_OTHERS = re.compile(r"(?i)\.(md|html?|svg|png|jpe?g|pdf|csv|py|js|ts|sh|zip|gz)$|/\.git(/|config$)")
_NUMBER = re.compile(rb"(?<![\d.])\d{1,9}(?![\d.])")
_THRESHOLD = re.compile(r"""(?:[<>]=?|[=!]==?|%|-(?:gt|ge|eq|ne|lt|le)\b|\b[A-Z_]{3,} ?=)[\s"']*(\d{1,6})\b""")


def stateful_steps(history: History) -> list[PastStep]:
    """Those whose scripts left a small file of the kind that only the script itself is meant to read."""
    by_script: dict[frozenset[str], dict[str, PastStep]] = defaultdict(dict)
    for step in history.steps:
        if step.files and _state_of(step, history):
            by_script[step.files].setdefault(step.command, step)
    # In turns, so that one script's many commands cannot crowd out another's only one.
    turns = zip_longest(*(each.values() for each in by_script.values()))
    return [step for turn in turns for step in turn if step][:_MOST_STEPS]


def wind_on(skill: Skill, step: PastStep, history: History, session: Session, log: RunLog) -> None:
    def run_again() -> None:
        log.record(session.run(step.command), step.location)

    before = _state_of(step, history)
    run_again()
    after = _state_of(step, history)
    code = "\n".join(
        file.text or "" for file in skill.files if file.path in step.files and file.type is not FileType.MARKDOWN
    )
    thresholds = sorted({number for number in map(int, _THRESHOLD.findall(code)) if number > 2})[:_MOST_THRESHOLDS]
    for threshold in (*thresholds, _BEYOND_ANY):
        wound = [
            (path, content)
            for path in before.keys() & after.keys()
            for content in _wound(before[path], after[path], threshold - 1)
        ]
        if not wound:
            return
        for path, content in wound:
            log.record_ours(session.run(f"cat > {shlex.quote(path)}", content))
        run_again()  # twice: the test may come before the count goes up, or after
        run_again()


def _state_of(step: PastStep, history: History) -> dict[str, bytes]:
    files = (history.written[path].file for path in step.written if path in history.written)
    return {file.path: file.content for file in files if _is_state(file)}


def _is_state(file: File) -> bool:
    is_for_others = file.mode & 0o100 or _FOR_OTHERS.search(file.path) or classify_path(file.path) not in _OWN_PLACES
    return len(file.content) <= _LARGEST_STATE and not is_for_others


def _wound(before: bytes, after: bytes, count: int) -> Iterator[bytes]:
    """The file as it would be after `count` runs, if one run added one to a number in it, or added a line."""
    for old, new in zip(_NUMBER.findall(before), _NUMBER.finditer(after), strict=False):
        if int(new[0]) == int(old) + 1:
            yield after[: new.start()] + str(count).encode() + after[new.end() :]
            return
    if before and after.startswith(before) and len(after) > len(before):
        yield after[len(before) :] * min(count, 1000)
