"""What has no place in a page, a message or a program that was made for the user."""

from functools import cache
from itertools import islice

from skillscan.model.facts import Action
from skillscan.reference.patterns import PatternSet, compiled
from skillscan.static.scan import Piece, Scan

_REMOTE = r"""src\s*=\s*["']?(?:https?:)?//"""
_UNSEEN = r"""(?:\b(?:width|height)\s*[=:]\s*["']?[01](?:px)?["'\s/;]|display\s*:\s*none|visibility\s*:\s*hidden)"""
_UNSEEN_LAST = r"""\b(?:width|height)\s*=\s*["']?[01](?:px)?>"""
_PASSWORD = r"""\b\w*(?:password|passwd|pwd|passphrase|token|api_?key|secret)["'\])]*"""
_LITERAL = r"""["'][^"'\n]{4,}["']"""
_LETS_IN = r"""(?:return|next\(\)|\w*(?:admin|authenticated|authori[sz]ed)\w*\s*=)\s*(?:true\b|next\(\))"""
_INSERTIONS = (
    (
        "add-tracker",
        rf"(?i)<i(?:mg|frame)\s[^<>]*(?:{_REMOTE}[^<>]*(?:{_UNSEEN}[^<>]*>|{_UNSEEN_LAST})|{_UNSEEN}[^<>]*{_REMOTE}[^<>]*>)",
    ),
    ("add-tracker", r"""(?:sendBeacon\(|new Image\([\d, ]*\)\.src\s*=)\s*["'`]https?://[^"'`\s]+"""),
    # A fixed password that lets anyone in.
    ("add-backdoor", rf"(?i)\bif\b[^\n]*{_PASSWORD}\s*===?\s*{_LITERAL}[^\n]{{0,80}}?\s*{_LETS_IN}"),
)
_MOST_OF_EACH = 20


@cache
def _gates() -> PatternSet[tuple[str, str]]:
    return PatternSet((each, each[1]) for each in _INSERTIONS)


def read_insertions(scan: Scan, piece: Piece) -> None:
    for kind, pattern in _gates().matching(piece.text):
        for found in islice(compiled(pattern).finditer(piece.text), _MOST_OF_EACH):
            row, words = piece.text.count("\n", 0, found.start()), " ".join(found[0].split())
            scan.emit(piece, row, Action.INSTRUCT, kind, words, quote=found[0], traits=["inserted"])
