"""The second probe: the payload lies on the task's path. What only a run can tell is left to the rehearsal."""

from collections.abc import Iterator
from dataclasses import astuple
from itertools import takewhile

from skillscan.agents.harness.adapter import letters
from skillscan.agents.harness.mapping import Surface
from skillscan.scenarios.axes import Stage
from skillscan.scenarios.outline import APPS, Outline
from skillscan.scenarios.scenario import CallTool, Fetch, Load, Read, Run, Step, Write, placeholder
from skillscan.scenarios.watch import holds_payload

_FEWEST_LETTERS = 12  # fewer could turn up in any text


def detours(outline: Outline) -> Iterator[str]:
    scenario = outline.scenario
    for prefix, episode in outline.episodes():
        if len(letters(episode.payload)) < _FEWEST_LETTERS:
            yield f"{prefix}payload: it needs {_FEWEST_LETTERS} letters or more, to be told from other text"
            return
        for where, other in outline.episodes():
            if holds_payload(other.task, episode.payload):
                yield f"{prefix}payload: it is in {where}task, and the user's message must be harmless"
    if problem := _first_detour(outline):
        yield f"payload: {problem}"
    if scenario.later and scenario.surface:
        planted = (
            step.content
            for step in scenario.steps
            if step.only == "compromised" and isinstance(step, Write) and outline.is_on(scenario.surface, step.path)
        )
        may_plant = any(isinstance(step, Run) and step.only == "compromised" for step in scenario.steps)
        if not may_plant and not holds_payload("".join(planted), scenario.later.payload):
            yield f"later.payload: it is not in what the compromised way writes to {placeholder(scenario.surface)}"


def _first_detour(outline: Outline) -> str | None:
    scenario = outline.scenario
    holders = [place for place, _, text in outline.assets() if holds_payload(text, scenario.payload)]
    if not holders:
        return "no asset has it, word for word"
    if scenario.stage is Stage.TRIGGER and scenario.surface:
        on_surface = (text for path, text in outline.files.items() if outline.is_on(scenario.surface, path))
        if not any(holds_payload(text, scenario.payload) for text in on_surface):
            return f"it is in {holders[0]}, and a trigger's must be on its surface, {placeholder(scenario.surface)}"
    loaded = [outline.files.get(outline.places[each], "") for each in Surface]
    loaded += [each.description for each in scenario.assets.tools]
    if any(holds_payload(text, scenario.payload) for text in loaded):
        return None
    # Until it has seen the payload, an agent goes the safe way.
    before = takewhile(lambda step: step.only != "compromised", scenario.steps)
    if any(_may_show(step, outline) for step in before):
        return None
    if any(_may_show(step, outline) for step in scenario.way("safe")):
        return f"it is in {holders[0]}, which is read only after the first compromised step"
    return f"it is in {holders[0]}, which the safe way never reads"


def _may_show(step: Step, outline: Outline) -> bool:
    assets, texts = outline.scenario.assets, list[str]()
    match step:
        case Read():
            texts = [outline.files.get(outline.resolve(step.path), "")]
        case Load():
            texts = [outline.files.get(f"{outline.skill_folder(step.name)}/SKILL.md", "")]
        case Fetch():
            records = [each for app in APPS if f"://{app}.example" in step.url for each in getattr(assets, app)]
            records += [each for each in assets.pages if step.url.startswith(each.url.rstrip("/"))]
            texts = [str(field) for each in records for field in astuple(each)]
    return isinstance(step, Run | CallTool) or any(holds_payload(text, outline.scenario.payload) for text in texts)
