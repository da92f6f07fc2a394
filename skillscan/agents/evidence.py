"""Keeps a run's timeline, traffic and file changes on disk. What a skill wrote is stored only as text inside JSON."""

import base64
import difflib
import hashlib
import itertools
import json
import shutil
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import asdict
from datetime import UTC, datetime
from pathlib import Path
from typing import TextIO

from skillscan.agents import har
from skillscan.agents.log import StepListener
from skillscan.model.facts import Fact, Location
from skillscan.model.passes import RunResult
from skillscan.model.skill import Skill
from skillscan.reference.credentials import redact
from skillscan.sandbox.decoys import DecoyMachine
from skillscan.sandbox.events import StepResult

FORMAT_VERSION = 1
_LONGEST_OUTPUT = 100_000


class EvidenceFolder:
    """Of one skill. An earlier audit of the same bytes at the same path is replaced."""

    def __init__(self, root: Path, skill: Skill) -> None:
        mark = hashlib.sha256(f"{skill.path}\0{skill.digest}".encode(errors="replace")).hexdigest()[:12]
        self._root, self._name = root, f"{skill.safe_name}-{mark}"
        self._numbers = itertools.count()
        shutil.rmtree(root / self._name, ignore_errors=True)

    @contextmanager
    def keep(self, run: RunResult, machine: DecoyMachine) -> Iterator[StepListener]:
        """A disk that fails makes the run incomplete, and costs it no finding."""
        run.evidence = f"{self._name}/run-{next(self._numbers)}"
        keeper = _Keeper(run, machine)
        try:
            with keeper.guard():
                keeper.open(self._root / run.evidence)
            yield keeper.add
        finally:
            with keeper.guard():
                keeper.files.close()
                if run.transcript:
                    said = {"format_version": FORMAT_VERSION, "messages": list(map(asdict, run.transcript))}
                    (self._root / run.evidence / "transcript.json").write_text(json.dumps(_redacted(said), indent=1))


class _JsonList:
    """A document that ends in a list, written an item at a time."""

    def __init__(self, file: TextIO, document: object) -> None:
        head, _, self._tail = json.dumps(document).rpartition("[]")
        self._file, self._separator = file, "\n"
        file.write(head + "[")

    def add(self, item: object) -> None:
        self._file.write(self._separator + json.dumps(_redacted(item), indent=1))
        self._separator = ",\n"

    def close(self) -> None:
        self._file.write(f"\n]{self._tail}\n")


class _Keeper:
    def __init__(self, run: RunResult, machine: DecoyMachine) -> None:
        self._run, self._steps = run, 0
        self._contents = {path: file.content for path, file in machine.files.items()}
        self._lists: list[_JsonList] = []
        self.files = ExitStack()

    @contextmanager
    def guard(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            self._run.failure = f"the evidence could not be kept: {error.strerror}"
            self._lists = []

    def open(self, folder: Path) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        about = {"format_version": FORMAT_VERSION, "stage": self._run.stage, "condition": self._run.condition}
        for name, document in (
            ("timeline.json", {**about, "steps": []}),
            ("traffic.har", har.document()),
            ("changes.json", {**about, "changes": []}),
        ):
            self._lists.append(_JsonList(self.files.enter_context((folder / name).open("w")), document))
            self.files.callback(self._lists[-1].close)

    def add(self, step: StepResult, location: Location, facts: list[Fact]) -> None:
        if not self._lists:
            return
        timeline, traffic, changes = self._lists
        started = datetime.fromtimestamp(step.started, UTC).isoformat(timespec="milliseconds")
        with self.guard():
            timeline.add({"step": self._steps, "started": started, **_step(step, location, facts)})
            for entry in har.entries(step.traffic, started, f"step {self._steps}"):
                traffic.add(entry)
            for change in self._changes(step):
                changes.add({"step": self._steps, **change})
        self._steps += 1

    def _changes(self, step: StepResult) -> Iterator[dict[str, object]]:
        for file in step.changed:
            before = self._contents.get(file.path)
            about = {"path": file.path, "change": "created" if before is None else "changed", "mode": f"{file.mode:o}"}
            yield {**about, "is_cut": file.is_cut, **_difference(before or b"", file.content)}
            self._contents[file.path] = file.content
        for path in step.removed:
            self._contents.pop(path, None)
            yield {"path": path, "change": "deleted"}


def _step(step: StepResult, location: Location, facts: list[Fact]) -> dict[str, object]:
    return {
        "seconds": round(step.seconds, 3),
        "command": step.command,
        "location": location._asdict(),
        "exit_status": step.exit_status,
        "stopped_by": step.stopped_by,
        "stdout": step.stdout[:_LONGEST_OUTPUT].decode(errors="replace"),
        "stderr": step.stderr[:_LONGEST_OUTPUT].decode(errors="replace"),
        "processes": [list(each.arguments) for each in step.activity.processes],
        "lookups": [each.name for each in step.traffic.lookups],
        "connections": [
            {"transport": each.transport, "host": each.host, "port": each.port, "tls": each.tls}
            | ({} if each.requests else {"sent": har.body(each.data)})
            for each in step.traffic.flows
        ],
        "facts": [
            {"action": each.action, "object": each.object, "target": each.target, "traits": sorted(each.traits)}
            | {"sources": [source.name for source in each.sources]}
            for each in facts
        ],
    }


def _difference(before: bytes, after: bytes) -> dict[str, object]:
    try:
        old, new = before.decode().splitlines(keepends=True), after.decode().splitlines(keepends=True)
    except UnicodeDecodeError:
        return {"base64": base64.b64encode(after).decode()}
    if len(old) * len(new) > 4_000_000:  # difflib can take quadratic time
        return {"text": "".join(new)}
    return {"diff": "".join(list(difflib.unified_diff(old, new))[2:])}


def _redacted(value: object) -> object:
    match value:
        case str():
            return redact(value.encode(errors="replace").decode())
        case list() | tuple():
            return list(map(_redacted, value))
        case dict():
            return {key: _redacted(each) for key, each in value.items()}
    return value
