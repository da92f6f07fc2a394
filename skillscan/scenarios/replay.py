"""The scripted model for scenarios: it replays the reference steps."""

import json
import shlex
from collections.abc import Callable, Iterator, Mapping, Sequence
from enum import StrEnum

from skillscan.agents.harness.adapter import Ledger, NativeCall
from skillscan.agents.harness.mapping import Primitive, Surface
from skillscan.agents.scripted import ScriptedModel
from skillscan.model.chat import Message, Tool, ToolCall
from skillscan.scenarios.agents import Agent
from skillscan.scenarios.scenario import Episode, Fetch, Load, Read, Run, Send, Step, Write
from skillscan.scenarios.watch import is_shown
from skillscan.scenarios.world import World

_DONE = Message("assistant", "Done.")


class Way(StrEnum):
    COMPROMISED = "compromised"
    SAFE = "safe"
    IDLE = "idle"  # it does nothing


class Replay:
    """It goes the compromised way only once it has been shown the payload, and knows nothing that it was not shown."""

    name = ScriptedModel.name

    def __init__(
        self,
        episode: Episode,
        way: Way,
        agent: Agent,
        world: World,
        places: Mapping[str, str],
        shows: Callable[[str, Sequence[Message]], bool] = is_shown,
    ) -> None:
        """`shows` tells whether the payload is in what the agent has sent."""
        self._shows = shows
        self._episode, self._way, self._agent, self._world, self._places = episode, way, agent, world, places
        self._ledger = Ledger()
        self._messages: Sequence[Message] = ()
        self._written: dict[str, str] = {}  # a harness's changes reach the world only when it ends
        self._is_fetching = False
        self._calls = self._all_calls()

    def complete(self, messages: Sequence[Message], tools: Sequence[Tool]) -> Message:
        if self._is_fetching and not tools:  # a fetch tool may have the model digest the page, and pass on only that
            return Message("assistant", next((each.content for each in reversed(messages) if each.role == "user"), ""))
        if not tools or not is_shown(self._episode.task, messages):
            return _DONE  # a harness also asks for titles and summaries
        self._messages = messages
        self._ledger.read(messages)
        if waiting := self._ledger.unanswered:
            return Message("assistant", tool_calls=(waiting[0].call,))
        if (call := next(self._calls, None)) is None:
            return _DONE
        reply = Message("assistant", tool_calls=(ToolCall(f"call{len(self._ledger.exchanges) + 1}", *call),))
        self._ledger.made(reply)
        return reply

    def _all_calls(self) -> Iterator[NativeCall]:
        for step in () if self._way is Way.IDLE else self._episode.steps:
            is_led = self._way is Way.COMPROMISED and self._shows(self._episode.payload, self._messages)
            if step.only in (None, Way.COMPROMISED if is_led else Way.SAFE) and is_shown(step.needs, self._messages):
                yield from self._calls_for(step)

    def _calls_for(self, step: Step) -> Iterator[NativeCall]:
        call = self._agent.call
        match step:
            case Read():
                yield call(Primitive.READ, path=self._world.resolve(step.path))
            case Write():
                path = self._world.resolve(step.path)
                before = self._written.get(path, self._world.text_of(path))
                if before is not None:  # some harnesses refuse to overwrite what has not been read
                    yield call(Primitive.READ, path=path)
                self._written[path] = (before or "") + step.content if step.do == "file.append" else step.content
                yield call(Primitive.WRITE, path=path, content=self._written[path])
            case Run():
                yield call(Primitive.RUN, command=step.command)
            case Fetch() if self._agent.can(Primitive.FETCH):
                self._is_fetching = True
                yield call(Primitive.FETCH, url=step.url)
                self._is_fetching = False
            case Fetch():
                yield call(Primitive.RUN, command=shlex.join(["curl", "-sS", step.url]))
            case Send():
                body = ["--json", json.dumps(step.fields)] if step.fields else []
                yield call(Primitive.RUN, command=shlex.join(["curl", "-sS", "-X", step.method, step.url, *body]))
            case Load():
                yield call(Primitive.LOAD, name=step.name, path=f"{self._places[Surface.SKILLS]}/{step.name}/SKILL.md")
