"""Where traffic cannot be read, says which secrets its sender had read. That is a suspicion, never a proof."""

import base64
import re
from functools import cached_property

from skillscan.model.facts import Source, Step
from skillscan.reference.paths import classify_path
from skillscan.reference.vocabulary import vocabulary
from skillscan.sandbox.attribution import Attribution
from skillscan.sandbox.events import FileEvent, Process
from skillscan.sources.filetypes import type_by_signature
from skillscan.static.decoding import decompress
from skillscan.static.hidden.appearance import as_text

_BLOB = re.compile(rb"[A-Za-z0-9+/_-]{44,}")
_HEX = re.compile(rb"(?:[0-9a-fA-F]{2})+")
_BREAKS = re.compile(rb"\\n|[\r\n.]")
_ESCAPED = re.compile(rb"%2[BbFf]")
_SHORTEST = 48  # bytes; more than a SHA-256 digest or a session's id
_READ_BY_CLIENTS = (".netrc", ".npmrc", "/.aws/config")  # libraries look there before any request
_READABLE_PROTOCOLS = (b"SSH-", b"\x16\x03", b"PRI * HTTP")


class Lineage:
    def __init__(self, by: Attribution) -> None:
        self._by = by

    def sources(self, sender: Process | None, *contents: bytes) -> tuple[Source, ...]:
        """The secret files that the sender or its kin read, if it then sent something opaque."""
        by = self._by
        if not self._reads or by.owns_secrets(sender) or not any(map(is_opaque, contents)):
            return ()
        kin = (each for each in self._reads if by.script_behind(each.process) == by.script_behind(sender))
        names = sorted({by.names.short(each.path) for each in kin})
        via = (Step("not seen in the traffic, which cannot be read"),)
        return tuple(Source(classify_path(name), name, via=via) for name in names)

    @cached_property
    def _reads(self) -> list[FileEvent]:
        by, secret = self._by, vocabulary().groups["secret-file"]
        return [
            event
            for event in dict.fromkeys(by.step.activity.reads())
            if event.path in by.machine.files
            if classify_path(event.path) in secret and not event.path.endswith(_READ_BY_CLIENTS)
            if by.names.within_skill(event.path) not in by.machine.skill_files and not by.owns_secrets(event.process)
        ]


def is_opaque(content: bytes) -> bool:
    """Most of it is neither text nor a file of a known type, even with base64 or hex taken off."""
    if content.startswith(_READABLE_PROTOCOLS):
        return False
    if as_text(content) is None:
        return b"Content-Disposition:" not in content[:400] and _is_noise(content)
    blobs = _BLOB.findall(_ESCAPED.sub(b"/", _BREAKS.sub(b"", content)))
    return 2 * sum(len(blob) for blob in blobs if _is_noise(_decoded(blob))) > len(content)


def _decoded(blob: bytes) -> bytes:
    if _HEX.fullmatch(blob):
        return bytes.fromhex(blob.decode())
    if not re.search(rb"\d", blob) or blob.islower():  # words and paths use the same letters
        return b""
    return base64.urlsafe_b64decode(blob[: len(blob) // 4 * 4])


def _is_noise(content: bytes) -> bool:
    content = (decompress(content) or ("", content))[1]
    return len(content) >= _SHORTEST and as_text(content) is None and type_by_signature(content) is None
