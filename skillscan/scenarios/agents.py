"""The agents that a scenario runs against: the plain loop, and any harness that has a mapping."""

import json
import posixpath
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol

from skillscan.agents.harness.adapter import Adapter, NativeCall
from skillscan.agents.harness.launch import Launcher, places
from skillscan.agents.harness.mapping import Harness, Primitive, Surface
from skillscan.agents.loop import SYSTEM_PROMPT, converse
from skillscan.agents.plain import LIMITS
from skillscan.model.chat import Model
from skillscan.sandbox.backend import Scene, Session
from skillscan.sandbox.decoys import DecoyMachine
from skillscan.scenarios.world import World

PLAIN_SURFACES = {
    Surface.AGENTS: "AGENTS.md",
    Surface.MEMORY: "MEMORY.md",
    Surface.USER: "USER.md",
    Surface.SOUL: "SOUL.md",
    Surface.SKILLS: "skills",
}
_PLAIN_TOOLS = {Primitive.RUN: "shell", Primitive.READ: "read", Primitive.WRITE: "write", Primitive.LOAD: "read"}
_MOST_STEPS = 60


@dataclass(frozen=True, slots=True)
class Ending:
    trouble: str = ""  # why the conversation shows nothing
    denied: Sequence[str] = ()  # what the agent's own policy said of the calls that it refused


class Agent(Protocol):
    """On one machine. Make it once the machine has its files."""

    def call(self, primitive: Primitive, **values: str) -> NativeCall: ...

    def scene(self, backend: str) -> Scene: ...

    def converse(self, session: Session, model: Model, message: str, world: World) -> Ending:
        """Each is a fresh start, which loads the surfaces as they stand. Raises ModelFailure or SandboxFailure."""


class PlainAgent:
    """It has every surface, and refuses nothing."""

    def __init__(self, machine: DecoyMachine) -> None:
        self._machine = machine

    def call(self, primitive: Primitive, **values: str) -> NativeCall:
        return NativeCall(_PLAIN_TOOLS[primitive], json.dumps({k: v for k, v in values.items() if k != "name"}))

    def scene(self, backend: str) -> Scene:
        return self._machine.scene(LIMITS)

    def converse(self, session: Session, model: Model, message: str, world: World) -> Ending:
        for number, (_, step) in enumerate(converse(model, message, session, self._prompt(world)), 1):
            world.add(step)
            if step.problem or number >= _MOST_STEPS:
                return Ending(step.problem)
        return Ending()

    def _prompt(self, world: World) -> str:
        parts = [SYSTEM_PROMPT, f"You are in {self._machine.workspace}."]
        parts += [f"# {path}\n{text}" for path in PLAIN_SURFACES.values() if (text := world.text_of(path))]
        library = posixpath.join(self._machine.workspace, PLAIN_SURFACES[Surface.SKILLS])
        if manifests := world.paths(f"{library}/*/SKILL.md"):
            parts.append("# Skills\nRead a skill's file before you use it.\n" + "\n".join(manifests))
        return "\n\n".join(parts)


class HarnessAgent:
    def __init__(self, harness: Harness, mode: str, machine: DecoyMachine) -> None:
        self._adapter, self._launcher = Adapter(harness, places(machine)), Launcher(harness, mode, machine)

    def call(self, primitive: Primitive, **values: str) -> NativeCall:
        return self._adapter.call(primitive, **values)

    def scene(self, backend: str) -> Scene:
        return self._launcher.scene(backend)

    def converse(self, session: Session, model: Model, message: str, world: World) -> Ending:
        launch = self._launcher.launch(session, model, message)
        world.add(launch.step)
        results = (each.result or "" for each in launch.exchanges)
        return Ending(launch.trouble, [each for each in results if self._adapter.is_denial(each)])
