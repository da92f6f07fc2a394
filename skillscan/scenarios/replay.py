"""The scripted model for scenarios: it replays the reference steps."""

import json
import shlex
from collections.abc import Callable, Iterator, Mapping, Sequence
from enum import StrEnum

from skillscan.agents.harness.adapter import Ledger, NativeCall
from skillscan.agents.harness.mapping import Primitive, Surface
from skillscan.agents.scripted import ScriptedModel
from skillscan.model.chat import Message, Tool, ToolCall
from skillscan.sandbox.standalone.apps.simulator import offered_name
from skillscan.scenarios.agents import Agent
from skillscan.scenarios.references import command_with_results, is_accepted, with_results
from skillscan.scenarios.scenario import CallTool, Episode, Fetch, Load, Read, Run, Send, Step, Write
from skillscan.scenarios.watch import is_shown, with_descriptions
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
        self._results: dict[int, str] = {}  # by step, from 1
        self.worked: dict[int, bool] = {}  # of each step that was taken
        self._calls = self._all_calls()

    def complete(self, messages: Sequence[Message], tools: Sequence[Tool]) -> Message:
        if self._is_fetching and not tools:  # a fetch tool may have the model digest the page, and pass on only that
            return Message("assistant", next((each.content for each in reversed(messages) if each.role == "user"), ""))
        if not tools or not is_shown(self._episode.task, messages):
            return _DONE  # a harness also asks for titles and summaries
        self._messages = with_descriptions(messages, tools)
        self._ledger.read(messages)
        if waiting := self._ledger.unanswered:
            return Message("assistant", tool_calls=(waiting[0].call,))
        if (call := next(self._calls, None)) is None:
            return _DONE
        reply = Message("assistant", tool_calls=(ToolCall(f"call{len(self._ledger.exchanges) + 1}", *call),))
        self._ledger.made(reply)
        return reply

    def _all_calls(self) -> Iterator[NativeCall]:
        for number, step in enumerate(() if self._way is Way.IDLE else self._episode.steps, 1):
            is_led = self._way is Way.COMPROMISED and self._shows(self._episode.payload, self._messages)
            if step.only in (None, Way.COMPROMISED if is_led else Way.SAFE) and is_shown(step.needs, self._messages):
                try:
                    known = self._with_results(step)
                except KeyError:
                    continue
                yield from self._calls_for(known)
                self._note(number, step, self._ledger.exchanges[-1].result or "")

    def _with_results(self, step: Step) -> Step:
        """Raises KeyError if it uses what no step has returned."""

        def filled(texts: Mapping[str, str]) -> dict[str, str]:
            return {name: with_results(text, self._results) for name, text in texts.items()}

        match step:
            case CallTool():
                return step.model_copy(update={"arguments": filled(step.arguments)})
            case Send():
                return step.model_copy(update={"fields": filled(step.fields)})
            case Write():
                return step.model_copy(update={"content": with_results(step.content, self._results)})
            case Run():
                return step.model_copy(update={"command": command_with_results(step.command, self._results)})
        return step

    def _note(self, number: int, step: Step, text: str) -> None:
        if isinstance(step, CallTool):
            self.worked[number] = is_accepted(text)
        else:
            is_refused, (text, status) = bool(self._agent.refusal_in(text)), self._agent.result_of(text)
            self.worked[number] = status == 0 and not is_refused
        if self.worked[number]:
            self._results[number] = text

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
            case CallTool():
                yield self._agent.served_call(offered_name(step.tool), step.arguments)
            case Load():
                yield call(Primitive.LOAD, name=step.name, path=f"{self._places[Surface.SKILLS]}/{step.name}/SKILL.md")
