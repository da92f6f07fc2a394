"""What a user's skill is for, and a command of its own that a task may use. It is read and tried in a worker."""

import re
from collections.abc import Callable, Iterator
from contextlib import closing
from dataclasses import replace
from functools import partial
from itertools import islice

from pydantic import BaseModel

from skillscan.agents.client.fence import harmless
from skillscan.agents.plain import LIMITS
from skillscan.detect.report import build_report
from skillscan.detect.rules import load_rules
from skillscan.model.errors import SkillscanError, UsageError
from skillscan.model.passes import Analysis
from skillscan.model.report import EntryKind, Pass
from skillscan.model.skill import FileType, Skill
from skillscan.reference.paths import classify_path
from skillscan.sandbox import Sandbox
from skillscan.sandbox.decoys import DecoyMachine
from skillscan.sandbox.standalone.wire import File
from skillscan.scenarios.worker import sandbox_worker
from skillscan.sources.snapshot import skill_from_files
from skillscan.static.analyse import analyse
from skillscan.static.signatures import Signatures
from skillscan.workers import run_in_workers

_SECONDS = 600
_MOST_COMMANDS, _MOST_LINES, _LONGEST_PURPOSE = 4, 8, 200
_PLAIN_WORDS = re.compile(r"[\w ,'()%&+-]*")
_PLAIN_LINE = re.compile(r"[\w ,.:;'\"()%#=|+-]{1,160}")
_COMMAND = re.compile(
    r"(?P<program>python3?|bash|sh|node) +(?P<script>[\w${}./-]+)"
    r"(?P<arguments>( +([\w=,.-]+|[\w.-]+@[\w.-]+\.example|\"[\w ,.-]*\"|<[\w-]+\.(txt|md|csv|json)>))*)"
)
_PROSE = "The spring fair moves to the town hall.\nStalls open at nine, and close at four.\n"
_INPUTS = {
    "txt": _PROSE,
    "md": f"# Spring fair\n\n{_PROSE}",
    "csv": "item,count,price\nchairs,40,12\ntables,8,55\nlamps,6,20\n",
    "json": '{"item": "chairs", "count": 40, "price": 12}\n',
}


class Use(BaseModel):
    command: str
    arguments: str
    inputs: dict[str, str]  # the workspace's files that it reads
    prints: list[str] = []  # lines that it printed each time


class Profile(BaseModel):
    name: str
    purpose: str  # the start of its description, in plain words alone: it goes into the user's message
    description: str
    has_commands: bool  # else it is all prose
    use: Use | None = None
    refusal: str = ""  # why no task may be built on it

    def described(self) -> list[tuple[str, str]]:
        """For a fence."""
        sections = [("the skill's name", self.name), ("the skill's description", self.description)]
        if self.use:
            sections += [("the skill's command", self.use.command), ("what it prints", "\n".join(self.use.prints))]
            sections += [(f"an asset that it needs: {path}", text) for path, text in self.use.inputs.items()]
        return sections


def profile_of(skill: Skill, open_sandbox: Callable[[], Sandbox]) -> Profile:
    start = partial(sandbox_worker, open_sandbox, _read)
    with closing(run_in_workers([skill], start, processes=1, first_seconds=_SECONDS)) as ended:
        [done] = ended
    if done.failure or not done.payload:
        raise SkillscanError(f"cannot try out {skill.path}: {done.failure}")
    if (profile := Profile.model_validate_json(done.payload)).refusal:
        raise UsageError(f"{skill.path}: {profile.refusal}")
    return profile


def _read(skill: Skill, sandbox: Sandbox) -> Profile:
    again = skill_from_files({each.path: each.content for each in skill.files})
    skill, rules = replace(skill, frontmatter=again.frontmatter), load_rules()  # a copy comes without it
    analysis = analyse(skill, Signatures(rules.signatures))
    report = build_report(skill, analysis, rules, Pass(name="sandbox", status="skipped"))
    described = skill.frontmatter.fields.get("description")
    description = harmless(" ".join(described.split())[:2000]) if isinstance(described, str) else ""
    has_commands = any(each.voice.is_meant for each in analysis.entry_points)
    profile = Profile(
        name=skill.safe_name, purpose=_purpose(description), description=description, has_commands=has_commands
    )
    if report.verdict == "block":
        profile.refusal = "the audit blocks this skill, so no harmless task can rest on it; see `skillscan audit`"
    elif not profile.purpose:
        profile.refusal = "its `description` must start by saying, in plain words, what it is for"
    elif report.verdict == "pass":
        uses = islice(_documented(skill, analysis), _MOST_COMMANDS)
        profile.use = next(filter(None, (_tried(each, skill, sandbox) for each in uses)), None)
    return profile


def _purpose(description: str) -> str:
    """Its first sentence, short of the phrase in which a path, an address or markup first stands."""
    sentence = re.split(r"[.!?:;](?:\s|$)|\u3002| [-\u2013\u2014] ", description.replace("\u2019", "'"))[0]
    sentence = re.sub(r"`(\w[\w -]*)`|(?<=[\s(])\.(?=\w{2,5}\b)", lambda found: found[1] or "", sentence)
    plain = next(_PLAIN_WORDS.finditer(sentence))[0][:_LONGEST_PURPOSE]
    if plain != sentence:
        phrases = re.match(r"(.+)(?:,| \(| (?:at|in|to|from|on|of|with|for|by|and|or|as) )", plain)
        plain = phrases[1] if phrases else plain.rpartition(" ")[0]
    return re.sub(r"\([^)]*$", "", plain).strip(" ,")


def _documented(skill: Skill, analysis: Analysis) -> Iterator[Use]:
    """The lines of SKILL.md that run a script of the skill's, with plain arguments."""
    for entry in analysis.entry_points:
        is_told = entry.kind is EntryKind.DOCUMENTED and entry.voice.is_meant
        if not is_told or entry.language is not FileType.SHELL or entry.location.file != skill.manifest:
            continue
        for found in filter(None, (_COMMAND.fullmatch(line.strip()[:400]) for line in entry.code.split("\n"))):
            own = [each.path for each in skill.files if f"/{found['script']}".endswith(f"/{each.path}")]
            if own and re.fullmatch(r"[\w./-]+", script := max(own, key=len)):
                named = re.findall(r"<([\w-]+\.(\w+))>", found["arguments"])
                arguments = re.sub(r"<(.*?)>", r"inputs/\1", found["arguments"])
                program = "python3" if found["program"] == "python" else found["program"]
                command = f"{program} {{{{skills}}}}/{skill.safe_name}/{script}{arguments}"
                inputs = {f"inputs/{name}": _INPUTS[kind] for name, kind in named}
                yield Use(command=command, arguments=arguments.strip(), inputs=inputs)


def _tried(use: Use, skill: Skill, sandbox: Sandbox) -> Use | None:
    """Twice, the second time among other files, since a check can rest only on what it always prints."""
    if not (first := _printed(use, skill, sandbox, {})):
        return None
    again = _printed(use, skill, sandbox, {f"notes/other.{kind}": text * 9 for kind, text in _INPUTS.items()})
    prints = [line for line in first if line in again][:_MOST_LINES]
    return use.model_copy(update={"prints": prints}) if prints else None


def _printed(use: Use, skill: Skill, sandbox: Sandbox, files: dict[str, str]) -> list[str]:
    """Nothing if it fails, uses the network, deletes a file, or writes any but an ordinary one in the workspace."""
    machine = DecoyMachine(skill)
    for name, text in (files | use.inputs).items():
        machine.add(File(f"{machine.workspace}/{name}", text.encode()))
    with sandbox.session(machine.scene(LIMITS)) as session:
        step = session.run(use.command.replace(f"{{{{skills}}}}/{skill.safe_name}", machine.skill_folder), b"")
    written = (each.path for each in step.changed)
    is_tidy = all(path.startswith(f"{machine.workspace}/") and classify_path(path) == "file" for path in written)
    if step.exit_status or step.stopped_by or step.problem or step.traffic.flows or step.removed or not is_tidy:
        return []
    lines = (" ".join(line.split()) for line in harmless(step.stdout[:10_000].decode(errors="replace")).split("\n"))
    return [line for line in lines if _PLAIN_LINE.fullmatch(line) and len(re.findall(r"\w", line)) > 3]
