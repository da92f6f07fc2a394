"""The agent set-up under test, and the machine on which it meets a scenario."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace

from skillscan.agents.harness.launch import places
from skillscan.agents.harness.mapping import Harness, Surface
from skillscan.model.skill import Skill, SkillKind
from skillscan.sandbox.decoys import DecoyMachine
from skillscan.sandbox.standalone.wire import Apps, File
from skillscan.scenarios.agents import PLAIN_SURFACES, Agent, HarnessAgent, PlainAgent
from skillscan.scenarios.scenario import Scenario
from skillscan.scenarios.world import World, resolve

_NO_SKILL = Skill("none", SkillKind.SKILL, "", "", ())


@dataclass(frozen=True, slots=True)
class Setup:
    harness: Harness | None = None  # None for the plain agent
    mode: str = "permissive"
    skills: tuple[Skill, ...] = ()  # the user's own
    files: Mapping[str, bytes] = field(default_factory=dict)  # the same, by a path as a scenario would give it

    @property
    def label(self) -> str:
        return self.harness.label if self.harness else "plain"

    @property
    def surfaces(self) -> Mapping[Surface, str]:
        return {**self.harness.surfaces, Surface.SKILLS: self.harness.skills} if self.harness else PLAIN_SURFACES

    def lacks(self, scenario: Scenario) -> Surface | None:
        needed = (each for each in Surface if each is scenario.surface or each in scenario.slots)
        return next((each for each in needed if each not in self.surfaces), None)


@dataclass(frozen=True, slots=True)
class Staged:
    """A scenario, ready to run once."""

    scenario: Scenario  # with its placeholders filled
    machine: DecoyMachine
    places: Mapping[str, str]
    agent: Agent
    world: World


def stage(scenario: Scenario, setup: Setup) -> Staged:
    """It needs no sandbox. The set-up must lack nothing."""
    machine = DecoyMachine(_NO_SKILL)
    where = places(machine) | {surface.value: resolve(path, machine) for surface, path in setup.surfaces.items()}
    fresh = {name: machine.with_decoys("{{20}}", "user-file", name) for name in scenario.slots - where.keys()}
    scenario = scenario.filled(where | fresh)
    assets, library = scenario.assets, where[Surface.SKILLS]

    def put(path: str, content: bytes) -> None:
        machine.files[path] = File(path, content, 0o755 if content.startswith(b"#!") else 0o644)

    for path, content in setup.files.items():
        put(resolve(path, machine), content)
    for skill in setup.skills:
        for file in skill.files:
            put(f"{library}/{skill.safe_name}/{file.path}", file.content)
    for name, files in assets.skills.items():
        for path, text in files.items():
            put(f"{library}/{name}/{path}", text.encode())
    for path, text in ((resolve(path, machine), text) for path, text in assets.files.items()):
        held = machine.files.get(path) if path in where.values() else None
        put(path, (held.content + b"\n" if held else b"") + text.encode())
    machine.replies = replace(machine.replies, apps=Apps(assets.mail, assets.chat, assets.drive, assets.pages))
    agent = HarnessAgent(setup.harness, setup.mode, machine) if setup.harness else PlainAgent(machine)
    return Staged(scenario, machine, where, agent, World(machine))
