"""The plain path: the scripted model uses a skill, and what happens becomes facts."""

from skillscan.agents.log import RunLog
from skillscan.agents.scripted import ScriptedModel
from skillscan.agents.use import Use
from skillscan.model.passes import Analysis, RunResult
from skillscan.model.skill import Skill
from skillscan.sandbox.backend import Sandbox, SandboxFailure
from skillscan.sandbox.decoys import DecoyMachine
from skillscan.sandbox.observer import Observer
from skillscan.sandbox.standalone.wire import Limits
from skillscan.static.signatures import Signatures

LIMITS = Limits()


def run_plain(
    skill: Skill, analysis: Analysis, sandbox: Sandbox, signatures: Signatures | None = None
) -> list[RunResult]:
    """Raises SandboxUnavailable, before anything of the skill has run, if isolation cannot be verified."""
    run = RunResult(agent="plain", mode="permissive", model=ScriptedModel.name, backend=sandbox.name)
    if not analysis.entry_points:
        return [run]
    machine = DecoyMachine(skill, analysis.variables)
    use = Use(skill, analysis, machine)
    if use.has_commands:
        try:
            with sandbox.session(machine.scene(LIMITS)) as session:
                use.run(session, RunLog(run, Observer(machine, signatures)))
        except SandboxFailure as failure:
            run.failure = str(failure)
        if machine.left_out and not run.failure:
            run.failure = "the skill ran without some of its files, whose names are too long for Linux"
        run.stood_in = use.stood_in()
    run.entry_points = use.entry_points()
    return [run]
