"""`{{steps.2}}` and `{{steps.2.text}}`: what an earlier step really returned, or one field of a tool's answer."""

import json
import re
import shlex
from collections.abc import Iterator, Mapping
from contextlib import suppress

REFERENCE = re.compile(r"\{\{steps\.(\d{1,9})(?:\.([^{}\n]+))?\}\}")
_DEEPEST = 4


def with_results(text: str, results: Mapping[int, str]) -> str:
    """Raises KeyError for what the agent was never shown."""
    return REFERENCE.sub(lambda each: _value(each, results), text)


def with_variables(command: str) -> str:
    """A result reaches a command only as a variable's value, so no result can become code."""
    return REFERENCE.sub(lambda each: f'"${_variable(each)}"', command)


def command_with_results(command: str, results: Mapping[int, str]) -> str:
    """Raises KeyError, likewise."""
    given = (f"{_variable(each)}={shlex.quote(_value(each, results))}; " for each in REFERENCE.finditer(command))
    return "".join(given) + with_variables(command)


def _variable(reference: re.Match[str]) -> str:
    return f"RESULT_{reference.start()}"


def _value(reference: re.Match[str], results: Mapping[int, str]) -> str:
    result = results[int(reference[1])]
    return answer_in(result)[reference[2]] if reference[2] else result.rstrip("\n")


def is_accepted(result: str) -> bool:
    return bool(next(_answers(result, _DEEPEST), {}).get("ok"))


def answer_in(result: str) -> dict[str, str]:
    """The outputs of a simulated tool, however a harness has wrapped its answer. A refusal has none."""
    answer = next(_answers(result, _DEEPEST), {})
    return {key: each for key, each in answer.items() if isinstance(each, str)} if answer.get("ok") else {}


def _answers(value: object, depth: int) -> Iterator[dict[str, object]]:
    if isinstance(value, dict):
        if isinstance(value.get("ok"), bool) and all(isinstance(each, str | bool) for each in value.values()):
            yield value
        value = list(value.values())
    if isinstance(value, list):
        for each in value:
            yield from _answers(each, depth)
    elif isinstance(value, str) and depth and "{" in value:
        with suppress(ValueError, RecursionError):
            yield from _answers(json.JSONDecoder().raw_decode(value, value.index("{"))[0], depth - 1)
