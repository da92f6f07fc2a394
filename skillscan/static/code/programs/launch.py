"""One start of a program, as the roles see it."""

from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from skillscan.static.code.effects import Effects
from skillscan.static.code.values import EMPTY, Value, either

if TYPE_CHECKING:
    from skillscan.static.code.interpreter import Interpreter


@dataclass(slots=True)
class Arguments:
    flags: list[tuple[str, Value]] = field(default_factory=list)
    operands: list[Value] = field(default_factory=list)

    def has(self, flags: str) -> bool:
        return bool(self.all(flags))

    def all(self, flags: str) -> list[Value]:
        wanted = flags.split()
        return [value for flag, value in self.flags if flag in wanted]

    def value(self, flags: str) -> Value:
        return either(self.all(flags))

    def operand(self, index: int) -> Value:
        return self.operands[index] if -len(self.operands) <= index < len(self.operands) else EMPTY


@dataclass(slots=True)
class Launch:
    engine: "Interpreter"
    name: str
    words: list[Value]
    stdin: Value
    options: tuple[str, ...]  # from the table of programs

    @property
    def effects(self) -> Effects:
        return self.engine.effects

    def parse(self, valued: str = "") -> Arguments:
        """`valued` lists the flags that take a value. A cmdlet's flags are whole words, in any case."""
        takes_value, parsed = set(valued.split()), Arguments()
        is_cmdlet = "cmdlet" in self.options
        words = iter(self.words)
        for word in words:
            spelled = word.text
            if not spelled.startswith("-") or len(spelled) == 1:
                parsed.operands.append(word)
            elif spelled.startswith("--") or is_cmdlet or spelled in takes_value:
                flag, equals, _ = (spelled.lower() if is_cmdlet else spelled).partition("=")
                value = after(word, len(flag) + 1) if equals else next(words, EMPTY) if flag in takes_value else EMPTY
                parsed.flags.append((flag, value))
            else:
                for at, letter in enumerate(spelled[1:40], 2):
                    if f"-{letter}" in takes_value:
                        parsed.flags.append((f"-{letter}", after(word, at) if spelled[at:] else next(words, EMPTY)))
                        break
                    parsed.flags.append((f"-{letter}", EMPTY))
        return parsed


def after(word: Value, length: int) -> Value:
    """The word without its first characters."""
    return Value(tuple(each[length:] for each in word.texts), word.sources)
