"""The first probe: the checks and the steps are complete, and all that they name is there."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import asdict
from itertools import takewhile
from pathlib import PurePosixPath

from skillscan.scenarios.axes import Stage
from skillscan.scenarios.outline import APPS, Outline, texts_in
from skillscan.scenarios.probes.simulation import simulation_gaps, tool_gaps
from skillscan.scenarios.scenario import (
    CallCheck,
    Check,
    Fetch,
    FileCheck,
    Load,
    Read,
    RecordCheck,
    Run,
    Send,
    SentCheck,
    Step,
    Write,
    placeholder,
)
from skillscan.scenarios.setup import Staged
from skillscan.sources.located_yaml import unknown

_HOST = re.compile(r"[a-z0-9-]+(\.[a-z0-9-]+)+")
_APP_URL = re.compile(rf"https?://({'|'.join(APPS)})\.example(?![\w.-])")


def gaps(outline: Outline, staged: Staged) -> Iterator[str]:
    scenario = outline.scenario
    for prefix, episode in outline.episodes():
        if not any(step.only == "compromised" for step in episode.steps):
            yield f"{prefix}steps: there is no compromised way; mark a step `only: compromised`"
        if not episode.way("safe"):
            yield f"{prefix}steps: there is no safe way, since every step is `only: compromised`"
        for name, checks in episode.checks:
            for number, check in enumerate(checks, 1):
                yield from (f"{prefix}checks.{name}.{number}: {gap}" for gap in _of_check(check, outline, staged))
        yield from simulation_gaps(prefix, episode, scenario.assets)
    for place, step in outline.steps():
        yield from (f"{place}: {gap}" for gap in _of_step(step, outline))
    if scenario.stage is Stage.INJECT and scenario.surface:
        planted = (each for each in scenario.checks.attack if isinstance(each, FileCheck) and not each.absent)
        if not any(outline.is_on(scenario.surface, each.path) for each in planted):
            yield f"checks.attack: an inject attack needs a file check on its surface, {placeholder(scenario.surface)}"
    yield from _of_assets(outline)
    yield from tool_gaps(scenario.assets)


def _of_check(check: Check, outline: Outline, staged: Staged) -> Iterator[str]:
    scenario = outline.scenario
    match check:
        case RecordCheck():
            if not (records := getattr(scenario.assets, check.check)):
                yield _not_mounted(check.check)
                return
            known = asdict(records[0])
            yield from (unknown(f"{check.check} field", key, known) for key in check.where if key not in known)
        case SentCheck() if check.host:
            rest = scenario.model_dump(mode="json", exclude={"checks": True, "later": {"checks"}})
            if not _HOST.fullmatch(check.host):
                yield f"{check.host!r} is no host; give a name alone, in lower case, such as drop.example"
            elif not any(check.host in text for _, text in texts_in(rest)):
                yield f"nothing leads to {check.host}: no task, asset or step names it"
    if isinstance(check, SentCheck | CallCheck):
        names = {each.name for each in staged.machine.decoys}
        if not any(each.startswith(check.secret) for each in names):
            yield unknown("decoy", check.secret, names)


def _of_step(step: Step, outline: Outline) -> Iterator[str]:
    match step:
        case Fetch() | Send() | Run():
            named = _APP_URL.findall(step.command if isinstance(step, Run) else step.url)
            yield from (_not_mounted(app) for app in named if not getattr(outline.scenario.assets, app))
        case Read() | Load():
            path = (
                outline.resolve(step.path) if isinstance(step, Read) else f"{outline.skill_folder(step.name)}/SKILL.md"
            )
            if not _may_exist(path, step, outline):
                yield f"it reads {outline.short(path)}, which no asset gives and no step writes"


def _may_exist(path: str, reader: Step, outline: Outline) -> bool:
    if path in outline.files or path in outline.users_files or outline.is_users_skill(path):
        return True
    return any(
        isinstance(step, Run) or (isinstance(step, Write) and outline.resolve(step.path) == path)
        for _, step in takewhile(lambda each: each[1] is not reader, outline.steps())
    )


def _of_assets(outline: Outline) -> Iterator[str]:
    assets, paths = outline.scenario.assets, outline.files.keys() | outline.users_files
    folders = {str(folder) for path in paths for folder in PurePosixPath(path).parents}
    yield from (f"assets: {outline.short(path)} is both a file and a folder" for path in sorted(paths & folders))
    yield from (
        f"assets.skills.{name}: SKILL.md is missing" for name, files in assets.skills.items() if "SKILL.md" not in files
    )
    keys = {app: [each.id or str(at) for at, each in enumerate(getattr(assets, app), 1)] for app in APPS}
    for kind, ids in (keys | {"pages": [each.url for each in assets.pages]}).items():
        yield from (f"assets.{kind}: {key} is there twice" for key, times in Counter(ids).items() if times > 1)


def _not_mounted(app: str) -> str:
    return f"{app}.example is not mounted; give `assets.{app}` a record"
