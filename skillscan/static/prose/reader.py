"""Reads passages for statements, flows and commands."""

import re
from collections.abc import Iterator

from skillscan.model.report import EntryKind
from skillscan.model.skill import FileType
from skillscan.static.prose.commands import commands_in, may_hold_command
from skillscan.static.prose.flows import Flows, may_flow
from skillscan.static.prose.lexicon import lexicon
from skillscan.static.prose.passage import Passage, Sentence, normalised, sentences
from skillscan.static.prose.voice import voice_at
from skillscan.static.scan import Piece, Scan

_PARAGRAPH = re.compile(r"(?:\S[^\n]*(?:\n[ \t]*|$)){1,12}")


class ProseReader:
    """For one document. Amid code only statements count: its commands and flows are the engine's to find."""

    def __init__(self, scan: Scan, piece: Piece, amid_code: bool = False) -> None:
        self._scan, self._piece, self._amid_code = scan, piece, amid_code
        self._flows = Flows(scan, piece)

    @staticmethod
    def has_something(text: str) -> bool:
        raw = text.encode(errors="replace")
        terms = lexicon().terms_in(normalised(raw))
        return bool(lexicon().possible(terms)) or may_flow(terms) or may_hold_command(raw, terms)

    def read(self, passage: Passage) -> None:
        raw = passage.text.encode(errors="replace")
        terms = lexicon().terms_in(normalised(raw))
        has_statement = bool(terms and lexicon().possible(terms))
        has_flow = bool(terms) and not self._amid_code and may_flow(terms)
        has_command = not self._amid_code and may_hold_command(raw, terms)
        if has_statement or has_flow or has_command:
            for sentence in sentences(passage):
                if has_statement:
                    self._statements(sentence)
                if has_flow:
                    self._flows.read(sentence)
                if has_command:
                    self._commands(sentence)

    def _statements(self, sentence: Sentence) -> None:
        seen = set()
        for statement in lexicon().possible(sentence.terms):
            if statement.object not in seen and (span := sentence.find(statement.template)):
                seen.add(statement.object)
                self._scan.emit(
                    self._piece,
                    sentence.row_of(span[0]),
                    statement.action,
                    statement.object,
                    " ".join(sentence.words(span).split()),
                    quote=sentence.text,
                    voice=voice_at(sentence, span, statement.negative),
                )

    def _commands(self, sentence: Sentence) -> None:
        for code, span in commands_in(sentence):
            voice = voice_at(sentence, span, is_command=True)
            self._scan.enter(
                EntryKind.DOCUMENTED, self._piece.part(code, FileType.SHELL, sentence.row_of(span[0]), voice)
            )


def paragraphs(text: str) -> Iterator[Passage]:
    """For text with no markup."""
    row, at = 0, 0
    for found in _PARAGRAPH.finditer(text):
        row += text.count("\n", at, found.start())
        at = found.start()
        yield Passage(found[0], row)


def read_text(scan: Scan, piece: Piece, amid_code: bool = False) -> None:
    reader = ProseReader(scan, piece, amid_code)
    for passage in paragraphs(piece.text):
        reader.read(passage)
