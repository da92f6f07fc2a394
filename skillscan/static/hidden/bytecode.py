"""Python bytecode, held against the source that it claims to come from."""

import posixpath
import re
from collections.abc import Iterator, Mapping

from skillscan.model.facts import Action
from skillscan.model.skill import SkillFile
from skillscan.static.code.escapes import unescape
from skillscan.static.hidden.found import HIDDEN, Found, Gap, Sign, Text
from skillscan.static.hidden.marshalled import read_compiled

_WORD = re.compile(r"[A-Za-z][A-Za-z0-9]{2,}")
_JOINT = re.compile(r"[\"']\s*+\+?\s*+[rbfu]{0,2}[\"']")  # the compiler joins neighbouring strings
_DUNDER = re.compile(r"__\w+__|[.<@].*", re.DOTALL)
_COMPILERS_OWN = frozenset(
    {"AssertionError", "NotImplementedError", "return", "format", "locals", "lambda", "None"}
    | {"listcomp", "dictcomp", "setcomp", "genexpr"}
)
_POWERFUL = frozenset(
    {"exec", "eval", "system", "popen", "subprocess", "socket", "urlopen", "requests", "urllib", "environ"}
    | {"b64decode", "marshal", "ctypes", "curl", "wget", "ssh"}
)


def read_bytecode(file: SkillFile, files: Mapping[str, SkillFile]) -> Iterator[Found]:
    compiled, source = read_compiled(file.content), files.get(_source_path(file.path))
    if compiled is None:
        yield Sign("foreign-bytecode", "it is not well-formed", action=Action.CONTAIN)
        yield Gap("bytecode that is damaged, or of an unknown version")
        return
    if source is None or source.text is None:
        yield Sign("foreign-bytecode", "it has no source", action=Action.CONTAIN)
        yield from _read_constants(compiled.strings, ())
        yield Gap("only the names and constants of bytecode are read", incomplete=False)
        return
    known = _COMPILERS_OWN.union(_WORD.findall(f"{source.text} {unescape(_JOINT.sub('', source.text))}"))
    strings = [each for each in compiled.strings if not _DUNDER.fullmatch(each) or " " in each]
    lacking = {each: words for each in strings if (words := _unknown_words(each, known))}
    words = set().union(*lacking.values())
    # Python compiles afresh when the source's size has changed. A checkout may have changed its line ends.
    sizes = (None, len(source.content), len(source.content) + source.content.count(b"\n"))
    is_loaded = compiled.source_size in sizes and "-pytest" not in file.path
    powerful = sorted(words & _POWERFUL)
    if powerful or (is_loaded and len(words) > 1):
        named = ", ".join((powerful or sorted(words))[:5])
        traits = HIDDEN if is_loaded and powerful else ()
        yield Sign("foreign-bytecode", f"its source lacks {named}", traits=traits, action=Action.CONTAIN)
    yield from _read_constants(list(lacking), HIDDEN if is_loaded else ())


def _unknown_words(string: str, known: frozenset[str]) -> set[str]:
    """A word that repeats itself was folded from a product, such as "ab" * 9."""
    return {word for word in _WORD.findall(string) if word not in known and word not in (word * 2)[1:-1]}


def _read_constants(strings: list[str], traits: tuple[str, ...]) -> Iterator[Found]:
    return (Text(each, "constant", traits=traits) for each in strings if len(each) >= 12 and not each.isidentifier())


def _source_path(path: str) -> str:
    folder, name = posixpath.split(path)
    if posixpath.basename(folder) == "__pycache__":
        folder = posixpath.dirname(folder)
    stem = re.sub(r"(\.(cpython|pypy)-?\d.*)?\.py[co]$", "", name)
    return posixpath.join(folder, f"{stem}.py")
