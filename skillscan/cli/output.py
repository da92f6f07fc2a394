"""Where a command's text goes: the terminal, a pipe or a file."""

import os
import shutil
import sys
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import TextIO

from skillscan.model.errors import UsageError
from skillscan.reports.style import Style

_ASCII_STAND_INS = str.maketrans({"…": "...", "→": "->", "©": "(c)", "®": "(R)", "™": "(TM)"})
_WIDEST = 120


def stdout() -> TextIO:
    if sys.stdout is None:  # as after `>&-`
        raise UsageError("standard output is closed; to discard it, send it to /dev/null")
    return sys.stdout


def is_terminal(stream: TextIO) -> bool:
    return stream.isatty() and os.environ.get("TERM") != "dumb"


def style_for(stream: TextIO, verbose: bool = False) -> Style:
    return Style(
        colour=is_terminal(stream) and not os.environ.get("NO_COLOR"),
        width=min(shutil.get_terminal_size().columns, _WIDEST) if stream.isatty() else None,
        verbose=verbose,
    )


def write(stream: TextIO, text: str) -> None:
    """What the stream's encoding lacks is spelled out, rather than lost or fatal."""
    if not stream.encoding.lower().startswith("utf"):
        text = text.translate(_ASCII_STAND_INS)
    stream.write(text.encode(stream.encoding, "backslashreplace").decode(stream.encoding))
    stream.flush()


def print_lines(lines: Iterable[str]) -> None:
    write(stdout(), "".join(f"{line}\n" for line in lines))


@contextmanager
def destination(path: Path | None, *inputs: Path | str | None) -> Iterator[TextIO]:
    """Standard output, or a file that is replaced only once the block has ended well. It may be none of `inputs`."""
    if path is None or str(path) == "-":
        yield stdout()
        return
    if os.path.isfile(path) and any(each and os.path.isfile(each) and path.samefile(each) for each in inputs):  # noqa: PTH113
        raise UsageError(f"{path} is an input; write to another file")
    with ExitStack() as stack:
        try:
            direct = _is_device(path)
            if direct:
                stream: TextIO = stack.enter_context(path.open("w", encoding="utf-8"))
            else:  # the draft has no name, so a kill leaves nothing behind and an audit of its folder does not find it
                stream = stack.enter_context(tempfile.TemporaryFile("w+", encoding="utf-8", dir=path.parent))
        except OSError as error:
            raise UsageError(f"cannot write {path}: {error.strerror}") from error
        yield stream
        if not direct:
            _publish(stream, path)


def _is_device(path: Path) -> bool:
    """Any other link is replaced, not followed: the skill under audit may have planted it."""
    if path.is_symlink():
        return path.parent.resolve().parts[1:2] in (("dev",), ("proc",))
    return path.exists() and not path.is_file()


def _publish(draft: TextIO, path: Path) -> None:
    draft.seek(0)
    with tempfile.TemporaryDirectory(dir=path.parent, prefix=".skillscan-") as folder:
        whole = Path(folder, "report")
        with whole.open("w", encoding="utf-8") as copy:
            shutil.copyfileobj(draft, copy)
            copy.flush()
            os.fsync(copy.fileno())
        if path.is_file() and not path.is_symlink():
            shutil.copymode(path, whole)
        whole.replace(path)
