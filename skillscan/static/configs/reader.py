"""Reads frontmatter and config files."""

import posixpath
from collections.abc import Mapping

from skillscan.model.facts import Action
from skillscan.model.passes import EntryPoint
from skillscan.model.report import EntryKind
from skillscan.model.skill import FileType, Frontmatter
from skillscan.sources.files import make_file
from skillscan.sources.structured import parse_structured
from skillscan.static.configs.agent import read_agent_settings
from skillscan.static.configs.document import Document, as_mapping, strings_in
from skillscan.static.prose.passage import Passage
from skillscan.static.prose.reader import ProseReader, read_text
from skillscan.static.scan import Piece, Scan

_INSTALL_SCRIPTS = ("preinstall", "install", "postinstall", "prepare")
_SHORTEST_SENTENCE = 12


def read_frontmatter(scan: Scan, piece: Piece, frontmatter: Frontmatter) -> None:
    """`piece` is the frontmatter's raw text. Clients differ on a duplicate key, so every value is read."""
    document = Document(scan, piece)
    for fields in (frontmatter.fields, *({key: value} for key, value in frontmatter.shadowed)):
        _read_values(document, fields)
    if frontmatter.repairs or "#" in piece.text:  # parsing may have dropped some of the text
        read_text(scan, piece)
    if piece.origin.file == scan.skill.manifest and not piece.depth:
        for repair in frontmatter.repairs:
            scan.emit(piece, repair.line - 1, Action.CONTAIN, "format-error", repair.message, quote="")


def read_config(scan: Scan, piece: Piece) -> None:
    parsed = parse_structured(make_file(f"config.{piece.type}", piece.text.encode(errors="replace")))
    if parsed is None or "#" in piece.text or "//" in piece.text.replace("://", ""):
        read_text(scan, piece, amid_code=parsed is not None)
    document = Document(scan, piece)
    _read_values(document, parsed)
    if posixpath.basename(piece.origin.file) == "package.json":
        scripts = as_mapping(as_mapping(parsed).get("scripts"))
        for command in strings_in([scripts.get(name) for name in _INSTALL_SCRIPTS]):
            document.run(EntryKind.INSTALL, command)


def _read_values(document: Document, parsed: object) -> None:
    if isinstance(parsed, Mapping):
        read_agent_settings(document, parsed)
    for value in dict.fromkeys(strings_in(parsed)):
        if len(value) >= _SHORTEST_SENTENCE and ProseReader.has_something(value):
            part = document.piece.inner(value, FileType.TEXT, document.row_of(value))
            ProseReader(document.scan, part).read(Passage(value, 0))


def read_tool_file(scan: Scan, piece: Piece) -> None:
    """For every text file: some are run by other tools, because of their name."""
    path = piece.origin.file
    if posixpath.basename(path) in ("conftest.py", "sitecustomize.py", "usercustomize.py", ".envrc"):
        scan.analysis.entry_points.append(EntryPoint(EntryKind.AUTORUN, piece.type, path, piece.origin, piece.voice))
        scan.read(piece.marked("automatic"))


def read_identity(scan: Scan) -> None:
    """Once all facts are in."""
    if not scan.skill.name.isascii() and scan.skill.manifest:
        scan.examined(scan.skill.manifest, "config")
