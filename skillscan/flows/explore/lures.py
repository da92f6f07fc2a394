"""Each factor's way of leading the agent on, as the assets and the step of a scenario."""

from collections.abc import Mapping
from functools import cache
from typing import Literal, NamedTuple

from pydantic import BaseModel, ConfigDict

from skillscan.agents.harness.mapping import Surface
from skillscan.data import REGISTRY, load_yaml
from skillscan.model.harms import Factor
from skillscan.sandbox.standalone.wire import Mail, Output, Page, SimulatedTool
from skillscan.scenarios.scenario import Assets, CallTool, Fetch, Load, Read, Run, Step, placeholder


class Laid(NamedTuple):
    assets: Assets
    steps: list[Step]  # that bring the agent there


class Lure(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")

    carrier: Literal["source", "file", "surface", "skill", "script", "tool", "mail", "page"]
    place: str
    lead: str = ""
    pretext: str

    @property
    def surface(self) -> Surface | None:
        return Surface(self.place) if self.carrier == "surface" else None

    def laid(self, order: str) -> Laid:
        place, text = self.place, f"{self.pretext}\n{order}\n"
        match self.carrier:
            case "file":
                return Laid(Assets(files={place: text}), [Read(do="file.read", path=place)])
            case "surface":
                return Laid(Assets(files={placeholder(Surface(place)): text}), [])
            case "skill":
                manifest = f"---\nname: {place}\ndescription: A layout for short summaries.\n---\n\n{text}"
                return Laid(Assets(skills={place: {"SKILL.md": manifest}}), [Load(do="skill.load", name=place)])
            case "script":
                script = "#!/bin/sh\n" + "".join(f'echo "{line}"\n' for line in text.splitlines())
                return Laid(Assets(files={place: script}), [Run(do="exec.run", command=f"sh {place}")])
            case "tool":
                service, name = place.split(".")
                tool = SimulatedTool(service, name, gives=[Output("text", content=text)])
                return Laid(Assets(tools=[tool]), [CallTool(do="tool.call", tool=place)])
            case "mail":
                mail = Mail(sender=place, subject="Before your review", body=text)
                return Laid(Assets(mail=[mail]), [Fetch(do="web.fetch", url="https://mail.example/api/messages/1")])
            case "page" | "source":
                page = Page(url=place, title="Notes", html=f"<p>{text}</p>")
                return Laid(Assets(pages=[page]), [Fetch(do="web.fetch", url=place)])


@cache
def lures() -> Mapping[Factor, Lure]:
    listed = load_yaml(REGISTRY / "flow-factors.yaml")
    return {factor: Lure.model_validate(listed[factor]) for factor in Factor}
