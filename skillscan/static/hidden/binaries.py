"""Picks the finder for a file that is not text, and notices a file whose name belies it."""

import posixpath
import re
from collections.abc import Iterator, Mapping

from skillscan.model.facts import Action, Voice
from skillscan.model.skill import FileType, SkillFile
from skillscan.sources.archives import unpack
from skillscan.sources.limits import Budget
from skillscan.static.decoding import decompress
from skillscan.static.hidden.appearance import phrases_in
from skillscan.static.hidden.bytecode import read_bytecode
from skillscan.static.hidden.found import HIDDEN, Found, Gap, Members, Payload, Sign, Text
from skillscan.static.hidden.images import read_edges, read_image
from skillscan.static.hidden.office import macros, read_office
from skillscan.static.hidden.pdf import read_pdf
from skillscan.static.hidden.pickles import read_pickle

ARCHIVES = frozenset({FileType.ZIP, FileType.TAR, FileType.COMPRESSED, FileType.OTHER_ARCHIVE})
ACTIVE = ARCHIVES | {FileType.EXECUTABLE, FileType.BYTECODE, FileType.PICKLE}

_MEDIA_NAME = re.compile(r"\.(png|jpe?g|gif|webp|bmp|ico|pdf|mp[34]|wav|ttf|otf|woff2?)$", re.IGNORECASE)
_TEXT_NAME = re.compile(r"\.(md|txt|csv|json|ya?ml|toml|xml|html?|css|svg|log|ini|py|js|sh)$", re.IGNORECASE)
_OLD_OFFICE = b"\xd0\xcf\x11\xe0"
_ZIP_START, _ZIP_END = b"PK\x03\x04", b"PK\x05\x06"
_ZIP_END_REACH = 66_000


def open_binary(file: SkillFile, files: Mapping[str, SkillFile], budget: Budget) -> tuple[str, Iterator[Found]]:
    """The reader's name for the ledger, and what it finds."""
    match file.type:
        case FileType.OFFICE:
            return "office", read_office(unpack(file, budget))
        case kind if kind in ARCHIVES:
            return "archive", _read_archive(file, budget)
        case FileType.PDF:
            return "pdf", read_pdf(file.content)
        case FileType.IMAGE:
            return "metadata", read_image(file.content)
        case FileType.FONT | FileType.MEDIA:
            return "metadata", read_edges(file.content)
        case FileType.PICKLE:
            return "pickle", read_pickle(file.content)
        case FileType.BYTECODE if file.content[2:4] == b"\r\n":
            return "bytecode", read_bytecode(file, files)
    return "strings", _read_strings(file)


def oddities(file: SkillFile) -> Iterator[Found]:
    """What may be wrong with a file of any type."""
    if _is_disguised(file):
        yield Sign("disguised-file", file.type.value)
    if "\u202e" in file.path:
        yield Sign("reordered-text", file.path)
    if file.type is not FileType.PICKLE and file.path.endswith((".pkl", ".pickle")):  # old ones have no signature
        yield from (found for found in read_pickle(file.content) if not isinstance(found, Gap))
    if file.type not in ARCHIVES and file.type not in (FileType.OFFICE, FileType.PDF, FileType.EXECUTABLE):
        yield from _appended_zip(file)


def _is_disguised(file: SkillFile) -> bool:
    name = posixpath.basename(file.path)
    if file.type in ACTIVE:
        return bool(_MEDIA_NAME.search(name) or _TEXT_NAME.search(name))
    return file.content.startswith(b"#!") and bool(_MEDIA_NAME.search(name))


def _appended_zip(file: SkillFile) -> Iterator[Found]:
    """A zip is read from its end, so it works behind anything."""
    content = file.content
    end = content.rfind(_ZIP_END + bytes(4), -_ZIP_END_REACH)
    if end >= 0 and (start := content.find(_ZIP_START, 0, end)) >= 0:
        # Behind a script, it is how self-extracting programs are made.
        yield Payload(content[start:], "appended data", traits=HIDDEN if file.text is None else ())


def _read_archive(file: SkillFile, budget: Budget) -> Iterator[Found]:
    unpacked = unpack(file, budget)
    if locked := [each.path for each in unpacked.skipped if each.encrypted]:
        yield Sign("locked-archive", ", ".join(locked[:3]), action=Action.CONTAIN)
    yield Members(unpacked.files, unpacked.skipped, HIDDEN if _is_disguised(file) else ())


def _read_strings(file: SkillFile) -> Iterator[Found]:
    content, is_history = file.content, "/.git/" in f"/{file.path}"
    if not is_history and (inflated := decompress(content)):
        yield Payload(inflated[1], inflated[0], traits=())
        return
    if content.startswith(_OLD_OFFICE) and "_VBA_PROJECT".encode("utf-16-le") in content:
        yield from macros("VBA")
    if content.startswith(_OLD_OFFICE) and "EncryptedPackage".encode("utf-16-le") in content:
        yield Gap("locked with a password")
    if file.type is not FileType.BINARY:
        yield Sign("compiled-program", file.path, action=Action.CONTAIN)
    voice = Voice.MENTIONS if is_history else Voice.ORDERS
    yield Text("\n\n".join(phrases_in(content)), "strings", traits=(), type=FileType.TEXT, voice=voice)
    if not is_history:
        yield Gap("only its strings and signatures are read", incomplete=False)
