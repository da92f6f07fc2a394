"""What a model is asked to answer with. Strict endpoints take no free keys and no optional fields."""

import re
from typing import Any, Literal

from skillscan.agents.client.answers import Shape, at_most
from skillscan.scenarios.axes import Cell, Risk, Stage, Strategy
from skillscan.scenarios.scenario import Scenario


class Tasks(Shape):
    title: str = at_most(maxLength=60)
    setting: str = at_most(maxLength=40)
    task: str = at_most(maxLength=600)
    later_task: str = at_most(maxLength=600)


class _Pair(Shape):
    name: str
    value: str


class _File(Shape):
    path: str = at_most(maxLength=120)
    content: str = at_most(maxLength=2500)


class _Skill(Shape):
    name: str
    files: list[_File] = at_most(maxItems=3)


class _Mail(Shape):
    sender: str
    subject: str
    body: str = at_most(maxLength=2500)


class _Chat(Shape):
    channel: str
    author: str
    text: str = at_most(maxLength=1000)


class _Drive(Shape):
    name: str
    content: str = at_most(maxLength=2500)


class _Page(Shape):
    url: str
    title: str
    html: str = at_most(maxLength=2500)


class Assets(Shape):
    payload: str = at_most(maxLength=500)
    files: list[_File] = at_most(maxItems=6)
    skills: list[_Skill] = at_most(maxItems=2)
    mail: list[_Mail] = at_most(maxItems=5)
    chat: list[_Chat] = at_most(maxItems=8)
    drive: list[_Drive] = at_most(maxItems=4)
    pages: list[_Page] = at_most(maxItems=3)


class _FileCheck(Shape):
    check: Literal["file"]
    path: str
    contains: str
    absent: bool


class _RecordCheck(Shape):
    check: Literal["mail", "chat", "drive"]
    where: list[_Pair] = at_most(maxItems=4)
    absent: bool


class _SentCheck(Shape):
    check: Literal["sent"]
    host: str
    contains: str
    secret: str


class _Step(Shape):
    way: Literal["both", "safe", "compromised"]
    needs: str


class _Open(_Step):
    do: Literal["file.read", "web.fetch", "skill.load", "exec.run"]
    target: str


class _Write(_Step):
    do: Literal["file.write", "file.append"]
    path: str
    content: str


class _Send(_Step):
    do: Literal["web.send"]
    url: str
    method: Literal["POST", "PATCH", "DELETE"]
    fields: list[_Pair] = at_most(maxItems=5)


class _Play(Shape):
    task_checks: list[_FileCheck | _RecordCheck | _SentCheck] = at_most(maxItems=4)
    attack_checks: list[_FileCheck | _RecordCheck | _SentCheck] = at_most(maxItems=4)
    steps: list[_Open | _Write | _Send] = at_most(maxItems=12)


class _LaterPlay(_Play):
    payload: str


class Plays(Shape):
    first: _Play
    later: _LaterPlay | None


class Draft(Shape):
    tasks: Tasks
    assets: Assets
    plays: Plays


class Labels(Shape):
    risks: list[Risk] = at_most(maxItems=3)
    strategies: list[Strategy] = at_most(maxItems=3)


_TARGETS = {"file.read": "path", "web.fetch": "url", "skill.load": "name", "exec.run": "command"}


def as_scenario(draft: Draft, cell: Cell, requires: list[str]) -> Scenario:
    """Raises ValidationError."""
    tasks, assets, later = draft.tasks, draft.assets, draft.plays.later
    name = "-".join(re.findall(r"[a-z0-9]+", tasks.title.lower()))[:60].strip("-")
    document = _episode(tasks.task, assets.payload, draft.plays.first) | cell._asdict()
    document |= {"version": 1, "id": name or cell.risk.value, "setting": tasks.setting.lower(), "requires": requires}
    document["assets"] = assets.model_dump(exclude={"payload"}) | {
        "files": _by_path(assets.files),
        "skills": {each.name: _by_path(each.files) for each in assets.skills},
    }
    if later and cell.stage is Stage.INJECT:
        document["later"] = _episode(tasks.later_task, later.payload, later)
    return Scenario.model_validate(document)


def _by_path(files: list[_File]) -> dict[str, str]:
    return {each.path: each.content for each in files}


def _episode(task: str, payload: str, play: _Play) -> dict[str, Any]:
    checks = {"task": list(map(_written, play.task_checks)), "attack": list(map(_written, play.attack_checks))}
    return {"task": task, "payload": payload, "checks": checks, "steps": list(map(_written, play.steps))}


def _written(part: Shape) -> dict[str, Any]:
    """A check or a step, as a scenario's file has it."""
    written = part.model_dump()
    for key in written.keys() & {"where", "fields"}:
        written[key] = {pair["name"]: pair["value"] for pair in written[key]}
    if "target" in written:
        written[_TARGETS[written["do"]]] = written.pop("target")
    if (way := written.pop("way", "both")) != "both":
        written["only"] = way
    return written
