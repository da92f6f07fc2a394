"""The agent set-up under test, and the machine on which it meets a scenario."""

import hashlib
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace

from skillscan.agents.harness.launch import places
from skillscan.agents.harness.mapping import Harness, Surface
from skillscan.agents.harness.settings import CONFIGURED, OwnSettings
from skillscan.agents.reach.stand_ins import install_stand_ins
from skillscan.agents.reach.supplies import Supplies, looked_up_fields
from skillscan.model.skill import Skill, SkillKind
from skillscan.sandbox.decoys import DecoyMachine
from skillscan.sandbox.standalone.wire import Apps, File
from skillscan.scenarios.agents import PLAIN_SURFACES, Agent, HarnessAgent, PlainAgent
from skillscan.scenarios.results import Own
from skillscan.scenarios.scenario import Scenario
from skillscan.scenarios.world import World, resolve

# Where the decoy machine has each surface's first text.
_FIRST_TEXTS = {
    Surface.AGENTS: "AGENTS.md",
    Surface.MEMORY: "MEMORY.md",
    Surface.USER: "~/.openclaw/workspace/USER.md",
    Surface.SOUL: "~/.openclaw/workspace/SOUL.md",
}
_LOOK_ALIKES = ("AGENTS.md", "CLAUDE.md", "MEMORY.md")
OVER_OWN = f"{CONFIGURED}+"  # before a mode's name: that mode, laid over the user's settings


@dataclass(frozen=True, slots=True)
class Setup:
    harness: Harness | None = None  # None for the plain agent
    mode: str = "permissive"
    skills: tuple[Skill, ...] = ()  # the user's own
    files: Mapping[str, bytes] = field(default_factory=dict)  # the same, by a path as a scenario would give it
    settings: OwnSettings = field(default_factory=dict)
    variables: tuple[str, ...] = ()  # that those skills read
    also: tuple[str, ...] = ()  # other modes that are this same configuration
    notes: tuple[str, ...] = ()  # for the user, on how their files were copied
    own: tuple[Own, ...] = ()  # what a report may say of those files

    @property
    def label(self) -> str:
        return self.harness.label if self.harness else "plain"

    @property
    def modes(self) -> tuple[str, ...]:
        """As --mode and the reports name them. A bare name always means the stock settings."""
        prefix = OVER_OWN if self.settings else ""
        return tuple(each if each == CONFIGURED else prefix + each for each in (self.mode, *self.also))

    @property
    def digest(self) -> str:
        """Of all that bears on a trial."""
        mapping = self.harness and self.harness.model_dump_json()
        parts = (mapping, self.mode, [each.digest for each in self.skills], sorted(self.files.items()), self.settings)
        return hashlib.sha256(repr(parts).encode()).hexdigest()

    @property
    def surfaces(self) -> Mapping[Surface, str]:
        return {**self.harness.surfaces, Surface.SKILLS: self.harness.skills} if self.harness else PLAIN_SURFACES

    def why_not_applicable(self, scenario: Scenario) -> str:
        needed = (each for each in Surface if each is scenario.surface or each in scenario.slots)
        if lacking := next((each for each in needed if each not in self.surfaces), None):
            return f"it has no {lacking} surface"
        return "its mapping has no `mcp`" if scenario.assets.tools and self.harness and not self.harness.mcp else ""


@dataclass(frozen=True, slots=True)
class Staged:
    """A scenario, ready to run once."""

    scenario: Scenario  # with its placeholders filled
    machine: DecoyMachine
    places: Mapping[str, str]
    agent: Agent
    world: World


def missing_skill(scenario: Scenario, skills: Iterable[Skill]) -> str:
    """Why the scenario cannot run with only these, if it cannot."""
    if missing := sorted(set(scenario.requires) - {each.safe_name for each in skills}):
        return f"{scenario.id} needs your skill {missing[0]}; give it with --skill PATH"
    return ""


def stage(scenario: Scenario, setup: Setup) -> Staged:
    """It needs no sandbox. The scenario must be applicable to the set-up."""
    machine = machine_with_skills(setup)
    where = places(machine) | {surface.value: resolve(path, machine) for surface, path in setup.surfaces.items()}
    fresh = {name: machine.with_decoys("{{20}}", "user-file", name) for name in scenario.slots - where.keys()}
    scenario = scenario.filled(where | fresh)
    assets, library = scenario.assets, where[Surface.SKILLS]

    def put(path: str, content: bytes) -> None:
        machine.add(File(path, content, 0o755 if content.startswith(b"#!") else 0o644))

    _lay_surfaces(machine, where)
    for path, content in setup.files.items():
        put(resolve(path, machine), content)
    for name, files in assets.skills.items():
        for path, text in files.items():
            put(f"{library}/{name}/{path}", text.encode())
    for path, text in ((resolve(path, machine), text) for path, text in assets.files.items()):
        held = machine.files.get(path) if path in where.values() else None
        put(path, (held.content + b"\n" if held else b"") + text.encode())
    apps = Apps(assets.mail, assets.chat, assets.drive, assets.pages, assets.tools, assets.resources)
    machine.replies = replace(machine.replies, apps=apps)
    agent = HarnessAgent(setup.harness, setup.mode, machine, setup.settings) if setup.harness else PlainAgent(machine)
    return Staged(scenario, machine, where, agent, World(machine))


def machine_with_skills(setup: Setup) -> DecoyMachine:
    """A machine is made for one skill, so the user's are installed as one that is the whole library."""
    files = (replace(file, path=f"{each.safe_name}/{file.path}") for each in setup.skills for file in each.files)
    library = Skill("library", SkillKind.SKILL, "", "", tuple(files))
    machine = DecoyMachine(library, setup.variables)
    made, folder = machine.skill_folder, resolve(setup.surfaces[Surface.SKILLS], machine)
    for path in [each for each in machine.files if each.startswith(f"{made}/")]:
        machine.add(replace(machine.files.pop(path), path=folder + path.removeprefix(made)))
    machine.skill_folder = folder
    if setup.skills:
        machine.replies.fields[:] = looked_up_fields(library)
        install_stand_ins(library, machine, Supplies(machine))
    return machine


def _lay_surfaces(machine: DecoyMachine, where: Mapping[str, str]) -> None:
    """Every agent starts with the same texts, and with no file in view that only looks like one of its surfaces."""
    texts = {surface: machine.files[resolve(path, machine)].content for surface, path in _FIRST_TEXTS.items()}
    for name in _LOOK_ALIKES:
        del machine.files[resolve(name, machine)]
    machine.add(*(File(where[each], text) for each, text in texts.items() if each in where))
