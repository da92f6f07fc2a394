"""Which runs an audit makes of a skill."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from skillscan.agents.plain import run_plain
from skillscan.agents.stages import Subject
from skillscan.model.options import Options
from skillscan.model.passes import RunResult

if TYPE_CHECKING:
    from skillscan.agents.client.client import Client


def runs_of(subject: Subject, options: Options, model: "Client | None") -> Iterator[list[RunResult]]:
    """In batches, each with a time limit of its own. `model` is the user's, if they named one.

    Raises SandboxUnavailable. The scripted run comes first and always, so that no refusal makes a skill pass.
    """
    yield run_plain(subject)
    if model:
        from skillscan.agents.driven.trials import run_driven

        yield from run_driven(subject, model, options.tasks, options.trials)
    if options.names_harnesses:
        from skillscan.agents.harness.runner import run_in_harnesses

        yield from run_in_harnesses(subject, options, model)
