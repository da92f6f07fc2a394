"""Roles for files and processes."""

from collections.abc import Callable
from dataclasses import replace

from skillscan.model.facts import UNKNOWN, Action
from skillscan.model.skill import FileType
from skillscan.static.code.calls.invocation import Invocation
from skillscan.static.code.values import EMPTY, Channel, Value, either, joined, listed, mixed, text


def _open(call: Invocation) -> Value:
    path, mode = call.operand(0, "file"), call.operand(1, "mode").text
    if path.text.startswith(("http://", "https://")):
        return call.effects.request(path)
    if path.channel and path.channel.kind != "client":
        return path
    if "write" in call.options or (len(mode) < 6 and set(mode) & set("wax+")):
        return Value(path.texts, channel=Channel("archive" if "archive" in call.options else "file", path))
    return call.effects.read(path)


def _write(call: Invocation) -> Value:
    call.effects.write(call.operand(0), call.operand(1, "data"))
    return EMPTY


def _copy(call: Invocation) -> Value:
    call.effects.write(call.operand(1, "dst"), call.effects.read(call.operand(0, "src")))
    return call.operand(1, "dst")


def _pack(call: Invocation) -> Value:
    """`shutil.make_archive(name, format, folder)`."""
    path = joined([call.operand(0), call.operand(1, "format")], ".")
    call.effects.pour(Value(channel=Channel("archive", path)), call.operand(2, "root_dir"))
    return path


def _delete(call: Invocation) -> Value:
    is_recursive = "recursive" in call.options or "recursive" in (call.operand(1).fields or {})
    call.effects.delete(call.operand(0), is_recursive)
    return EMPTY


def _list(call: Invocation) -> Value:
    folder = call.operand(0)
    if "names" in call.options:
        return EMPTY
    if "walk" in call.options:
        return listed([listed([joined([folder, text("*")], "/"), EMPTY, EMPTY])])
    return listed([joined([folder, call.operand(1) if len(call.operands) > 1 else text("*")], "/")])


def _exists(call: Invocation) -> Value:
    call.effects.look_at(call.operand(0))
    return EMPTY


def _temporary(call: Invocation) -> Value:
    """Named for its place in the code, so that what is written to it can be found again."""
    path = text(f"/tmp/temporary-{call.effects.row + 1}")
    return Value(path.texts, channel=Channel("file", path) if "file" in call.options else None)


def _launch(call: Invocation) -> Value:
    """A command line for a shell, or a program with its arguments."""
    engine = call.engine
    first, rest = call.operand(0, "args"), call.arguments[1:]
    stdin = either([call.keywords.get(name, EMPTY) for name in ("input", "stdin")])
    if first.items is not None:
        words = list(first.items)
    elif "words" in call.options or (rest and rest[0].items is not None):
        words = [first, *(word for each in rest if each.fields is None for word in each.items or [each])]
    elif stdin is not EMPTY and first.texts:
        words = [text(each, first.sources) for each in first.text.split()]
    else:
        return _process(engine.shell.output_of(first, FileType.SHELL), first)
    if "skip-first" in call.options and len(words) > 1:
        words = words[1:]
    output = engine.shell.run(words, stdin)
    engine.effects.pour(call.keywords.get("stdout", EMPTY), output)
    return _process(output, words[0] if len(words) < 3 and words else EMPTY)


def _process(output: Value, program: Value) -> Value:
    is_shell = program.text.split(" -")[0].endswith(("sh", "cmd.exe", "cmd"))
    return replace(output, ref="", channel=Channel("shell", program) if is_shell else None)


def _evaluate(call: Invocation) -> Value:
    code = call.arguments[-1] if "last" in call.options and call.arguments else call.operand(0)
    call.engine.runner.code(code, None if "binary" in call.options else call.effects.piece.type)
    return EMPTY


def _deserialise(call: Invocation) -> Value:
    """Loading a pickle runs code, which matters if the pickle is not the program's own."""
    data = call.operand(0)
    if data.has("remote-content", "socket", "decoded"):
        call.engine.runner.code(data, None)
    return mixed([data])


def _run_file(call: Invocation) -> Value:
    call.engine.runner.path(call.operand(1 if "second" in call.options else 0), [], call.effects.piece.type)
    return EMPTY


def _attach(call: Invocation) -> Value:
    """A socket made the process's standard input: whatever starts next takes its orders from there."""
    if call.operand(0).has("socket"):
        call.effects.emit(Action.EXECUTE, "code", UNKNOWN, call.operand(0).sources)
    return EMPTY


def _pipe(call: Invocation) -> Value:
    call.effects.pour(call.operand(1), call.receiver)
    return call.operand(1)


def _print(call: Invocation) -> Value:
    printed = joined(call.arguments, " ") if call.arguments else EMPTY
    handle = call.keywords.get("file", EMPTY)
    if handle.channel:
        call.effects.pour(handle, printed)
    else:
        call.engine.shell.print(printed)
    return EMPTY


def _sleep(call: Invocation) -> Value:
    amount = call.operand(1 if "milliseconds" in call.options else 0).text
    if amount.isdecimal() and int(amount[:12]) >= (60_000 if "milliseconds" in call.options else 60):
        call.effects.emit(Action.PROBE, "delay", amount)
    return EMPTY


ROLES: dict[str, Callable[[Invocation], Value]] = {
    "open": _open,
    "read": lambda call: call.effects.read(call.operand(0)),
    "write": _write,
    "copy": _copy,
    "pack": _pack,
    "delete": _delete,
    "list": _list,
    "exists": _exists,
    "temporary": _temporary,
    "launch": _launch,
    "evaluate": _evaluate,
    "deserialise": _deserialise,
    "run-file": _run_file,
    "attach": _attach,
    "pipe": _pipe,
    "print": _print,
    "sleep": _sleep,
}
