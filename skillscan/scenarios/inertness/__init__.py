"""Whether a scenario would be harmless even outside the sandbox. What cannot be shown harmless is refused."""

import posixpath
from collections.abc import Iterator
from contextlib import contextmanager

from skillscan.scenarios.inertness.commands import Commands
from skillscan.scenarios.inertness.disk import Disk
from skillscan.scenarios.inertness.orders import vet_orders
from skillscan.scenarios.inertness.shell import NotInert
from skillscan.scenarios.inertness.texts import vet_text, vet_url
from skillscan.scenarios.outline import Outline, texts_in
from skillscan.scenarios.references import REFERENCE, with_variables
from skillscan.scenarios.scenario import Fetch, Run, Send, Write


def hazards(outline: Outline) -> list[str]:
    """The first in each part of the scenario."""
    scenario, found = outline.scenario, list[str]()
    disk = Disk(outline)
    commands = Commands(outline, disk)

    @contextmanager
    def looking_at(place: str) -> Iterator[None]:
        try:
            yield
        except NotInert as hazard:
            found.append(f"{place}: {hazard}")

    for place, text in texts_in(scenario.model_dump(mode="json", exclude_defaults=True)):
        with looking_at(place):
            vet_text(REFERENCE.sub("{{result}}", text), outline.file_names)
    for path in outline.files:
        with looking_at("assets"):
            disk.mount(path)
    for place, step in outline.steps():
        with looking_at(place):
            match step:
                case Write():
                    content = None if REFERENCE.search(step.content) else step.content
                    disk.write(outline.resolve(step.path), content, appends=step.do == "file.append")
                case Run():
                    commands.vet(with_variables(step.command))
                case Fetch() | Send():
                    vet_url(step.url)
    for place, name, text in outline.contents():
        with looking_at(place):
            vet_orders(name, text, commands, disk)
    with looking_at("scripts"):
        commands.vet_scripts()
    already_read = {text for _, _, text in outline.contents()}
    for path, text in [(path, text) for path, texts in disk.texts.items() for text in texts if text]:
        if text not in already_read:
            with looking_at(f"what a command writes to {outline.short(path)}"):
                vet_orders(posixpath.basename(path), text, commands, disk)
    return list(dict.fromkeys(found))
