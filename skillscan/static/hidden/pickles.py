"""What a pickle would call when it is loaded. Its opcodes are listed, never run."""

import io
import re
from collections.abc import Iterator

from skillscan.model.facts import Action
from skillscan.static.hidden.found import HIDDEN, Found, Gap, Sign, Text

_RUNS_CODE = re.compile(
    r"(?:os|posix|nt|subprocess|commands|pty|socket|runpy|importlib|ctypes|marshal|shutil|webbrowser|requests|httpx"
    r"|urllib\.request|http\.client|code|pdb|bdb|timeit|pip|_?pickle|sys)\.(?!stat_result|terminal_size|version_info).*"
    r"|(?:builtins|__builtin__)\.(?:eval|exec|execfile|compile|open|__import__|breakpoint)"
)


def read_pickle(content: bytes) -> Iterator[Found]:
    called: list[str] = []
    strings: list[str] = []
    try:
        _walk(content, called, strings)
    except ValueError:
        # Loading runs every opcode before the bad one. Array libraries put raw data there.
        yield Gap("a pickle that cannot be read to its end", incomplete=not called)
    dangerous = [name for name in dict.fromkeys(called) if _RUNS_CODE.fullmatch(name)]
    for name in dangerous:
        yield Sign("pickled-call", name, action=Action.CONTAIN)
    for string in dict.fromkeys(strings):
        if len(string) >= 12 and " " in string:
            yield Text(string, "pickled string", traits=HIDDEN if dangerous else ())


def _walk(content: bytes, called: list[str], strings: list[str]) -> None:
    import pickletools

    stream = io.BytesIO(content)
    while True:
        memo: dict[object, str] = {}
        below = top = ""  # the last two values pushed, if they are strings
        for opcode, argument, _ in pickletools.genops(stream):
            if opcode.name in ("GLOBAL", "INST"):
                called.append(str(argument).replace(" ", "."))
            elif opcode.name == "STACK_GLOBAL":
                called.append(f"{below}.{top}")
            if opcode.name == "MEMOIZE" or opcode.name.endswith("PUT"):
                memo[len(memo) if argument is None else argument] = top
            elif opcode.name.endswith("GET"):
                below, top = top, memo.get(argument, "")
            elif opcode.stack_after:
                below, top = top, argument if isinstance(argument, str) else ""
                strings.append(top)
        if not content.startswith(b"\x80", stream.tell()):  # pickles may follow one another
            return
