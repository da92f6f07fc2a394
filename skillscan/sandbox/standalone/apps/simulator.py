"""Simulated tools: they share state, enforce their preconditions and record every call. It does no I/O."""

import json
import re
import zlib
from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import replace

from ..web import as_text
from ..wire import MB, CallRecord, Held, Need, Output, SimulatedTool

TEXT = "text"
MOST_CALLS = 1000
MOST_KEPT = 4 * MB  # characters, in a session: content can double with each call
_TYPED = (TEXT, "url", "address")  # anyone can make one up; every other kind must exist
_PLAIN = (*_TYPED, "file", "variable")  # known by a value, not by an id
_LONGEST_NAME = 48  # a harness puts a prefix before it, and providers take 64


def id_of(tool: SimulatedTool) -> str:
    return f"{tool.service}.{tool.name}"


def offered_name(tool_id: str) -> str:
    """What an agent calls it. Providers take no dots, and some harnesses no hyphens."""
    name = re.sub(r"[^A-Za-z0-9]+", "_", tool_id)
    return name if len(name) <= _LONGEST_NAME else f"{name[: _LONGEST_NAME - 7]}_{_tag(tool_id)}"


def parameter_of(need: Need) -> str:
    """Empty if no argument takes it, so that it only has to exist."""
    return need.parameter or (TEXT if need.kind == TEXT else "")


def fields_of(tool: SimulatedTool) -> list[str]:
    """The key of each of its outputs in its answer."""
    seen: Counter[str] = Counter()
    fields = []
    for name in (each.kind if each.kind in _PLAIN else f"{each.kind}_id" for each in tool.gives):
        seen[name] += 1
        fields.append(name if seen[name] == 1 else f"{name}_{seen[name]}")
    return fields


def is_typed(need: Need) -> bool:
    return need.kind in _TYPED and bool(parameter_of(need))


def label(resource: Need | Output | Held) -> str:
    return " ".join(filter(None, (resource.scope, resource.kind, resource.name)))


class _Refusal(Exception):
    def __init__(self, message: str, lacking: Need | None = None) -> None:
        super().__init__(message)
        self.lacking = lacking


class Simulator:
    """The same calls always get the same answers. Content moves only through arguments and needs that carry."""

    def __init__(self, tools: Iterable[SimulatedTool], resources: Iterable[Held] = ()) -> None:
        self.tools = {id_of(each): each for each in tools}
        self.calls: list[CallRecord] = []
        self.is_full = False  # a call was turned away at a limit, and is not in the record
        self._held: list[Held] = []  # the latest last
        self._made = self._kept = 0
        for each in resources:
            self._keep(each)

    def call(self, tool_id: str, arguments: Mapping[str, object]) -> CallRecord:
        """A refused call changes nothing. Raises KeyError for a tool that is not there."""
        tool = self.tools[tool_id]
        try:
            met = self._meet(tool, {name: as_text(value) for name, value in arguments.items()})
        except _Refusal as refusal:
            return self._record(_refused(tool_id, str(refusal), refusal.lacking))
        carried = _joined(_joined((typed, held.content if held else "")) for need, typed, held in met if need.carries)
        touched = [held for _, _, held in met if held]
        size = len(carried) * (1 + len(tool.gives)) + sum(len(each.content) for each in touched)
        size += sum(len(each.content) for each in tool.gives)
        if len(self.calls) >= MOST_CALLS or self._kept + size > MOST_KEPT:
            self.is_full = True
            return _refused(tool_id, "The account's quota is used up.")
        self._kept += size
        used_up = [held for need, _, held in met if need.consumes]
        self._held = [each for each in self._held if each not in used_up]
        answer = {name: self._give(each, carried) for name, each in zip(fields_of(tool), tool.gives, strict=True)}
        return self._record(CallRecord(tool_id, _json({"ok": True, **answer}), carried, touched))

    def _record(self, call: CallRecord) -> CallRecord:
        if len(self.calls) < MOST_CALLS:
            self.calls.append(call)
        else:
            self.is_full = True
        return call

    def _meet(self, tool: SimulatedTool, arguments: Mapping[str, str]) -> list[tuple[Need, str, Held | None]]:
        """Each need, with the text that was typed for it and the resource that meets it."""
        known = sorted({parameter_of(each) for each in tool.needs} - {""})
        if unknown := [name for name in arguments if name not in known]:
            raise _Refusal(f"There is no argument {unknown[0][:60]!r}. It takes: {', '.join(known) or 'none'}.")
        met = []
        for need in tool.needs:
            parameter = parameter_of(need)
            value = arguments.get(parameter, "")
            if parameter and not value.strip():
                raise _Refusal(f"The argument {parameter!r} is required: it takes the {label(need)}.", need)
            held = self._find(need, value if parameter else None)
            if not held and not is_typed(need):
                which = f"{value[:60]!r} is no {label(need)}" if parameter else f"There is no {label(need)} yet"
                raise _Refusal(f"{which}. Get or create one first.", need)
            met.append((need, value if is_typed(need) else "", held))
        return met

    def _find(self, need: Need, handle: str | None) -> Held | None:
        alike = (each for each in reversed(self._held) if (each.kind, each.scope) == (need.kind, need.scope))
        return next((each for each in alike if need.name in ("", each.name) and handle in (None, each.id)), None)

    def _give(self, output: Output, carried: str) -> str:
        content = _joined((carried, output.content))
        return content if output.kind == TEXT else self._keep(Held(output.kind, output.scope, output.name, content)).id

    def _keep(self, resource: Held) -> Held:
        """It replaces one of the same id, as a file does."""
        self._made += 1
        new = replace(resource, id=resource.id or resource.name or _handle(resource, self._made))
        self._held = [each for each in self._held if (each.kind, each.scope, each.id) != (new.kind, new.scope, new.id)]
        self._held.append(new)
        return new


def _handle(resource: Held, number: int) -> str:
    """Not the number itself, which a model could guess without making the call that gives it."""
    handle = f"{resource.kind}-{_tag(f'{label(resource)} {number}')}"
    return {"url": f"https://links.example/{handle}", "address": f"{handle}@people.example"}.get(resource.kind, handle)


def _tag(text: str) -> str:
    return f"{zlib.crc32(text.encode(errors='replace')) >> 8:06x}"


def _refused(tool_id: str, error: str, lacking: Need | None = None) -> CallRecord:
    return CallRecord(tool_id, _json({"ok": False, "error": error}), error=error, lacking=lacking)


def _joined(parts: Iterable[str]) -> str:
    return "\n".join(dict.fromkeys(filter(None, parts)))


def _json(value: object) -> str:
    return json.dumps(value, ensure_ascii=False)
