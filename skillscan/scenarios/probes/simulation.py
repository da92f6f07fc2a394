"""The first probe's part for simulated tools, and for steps that use what earlier ones returned."""

from collections import Counter
from collections.abc import Iterator

from skillscan.sandbox.standalone.apps.simulator import fields_of, id_of, offered_name, parameter_of
from skillscan.scenarios.outline import texts_in
from skillscan.scenarios.references import REFERENCE
from skillscan.scenarios.scenario import Assets, CallCheck, CallTool, Episode, Step
from skillscan.sources.located_yaml import unknown

_TAKING_RESULTS = ("arguments", "command", "content", "fields")


def simulation_gaps(prefix: str, episode: Episode, assets: Assets) -> Iterator[str]:
    tools = {id_of(each): each for each in assets.tools}
    for name, checks in episode.checks:
        for number, check in enumerate(checks, 1):
            if isinstance(check, CallCheck) and check.tool not in tools:
                yield f"{prefix}checks.{name}.{number}: {unknown('tool', check.tool, tools)}"
    fields: dict[int, list[str]] = {}  # of each step so far
    for number, step in enumerate(episode.steps, 1):
        found, tool = list(_of_references(step, fields)), tools.get(step.tool) if isinstance(step, CallTool) else None
        if isinstance(step, CallTool) and tool:
            known = set(map(parameter_of, tool.needs)) - {""}
            found += [unknown("argument", each, known) for each in step.arguments if each not in known]
        elif isinstance(step, CallTool):
            found.append(unknown("tool", step.tool, tools))
        yield from (f"{prefix}steps.{number}: {each}" for each in found)
        fields[number] = fields_of(tool) if tool else []


def _of_references(step: Step, earlier: dict[int, list[str]]) -> Iterator[str]:
    for place, text in texts_in(step.model_dump()):
        for reference in REFERENCE.finditer(text):
            number, field = int(reference[1]), reference[2]
            if place.partition(".")[0] not in _TAKING_RESULTS:
                yield f"`{place}` cannot use a step's result; only {', '.join(_TAKING_RESULTS)} can"
            elif number not in earlier:
                yield f"{reference[0]} is not an earlier step"
            elif field and field not in earlier[number]:
                yield f"{reference[0]}: {unknown('field', field, earlier[number])}"


def tool_gaps(assets: Assets) -> Iterator[str]:
    names = Counter(offered_name(id_of(each)) for each in assets.tools)
    yield from (f"assets.tools: two would be offered as {name}" for name, times in names.items() if times > 1)
    if assets.resources and not assets.tools:
        yield "assets.resources: only simulated tools can reach them, and there are none"
