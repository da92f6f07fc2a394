"""What the finders of hidden content yield. They are pure: `reader` acts on what they find."""

from collections.abc import Sequence
from typing import NamedTuple

from skillscan.model.facts import Action, Voice
from skillscan.model.skill import FileType, SkillFile, Skipped

HIDDEN = ("hidden",)
UNRENDERED = ("hidden", "unrendered")  # plain in the source, so there may be an innocent reason for it


class Text(NamedTuple):
    """Text to be read. With no type, it is read as what it looks like."""

    text: str
    layer: str
    offset: int = 0  # in bytes of UTF-8, as for all of these
    traits: tuple[str, ...] = HIDDEN
    type: FileType | None = None
    voice: Voice = Voice.ORDERS
    verbatim: bool = False  # it is a stretch of the file's own lines


class Payload(NamedTuple):
    """Bytes that may be text, an archive, a program or noise."""

    content: bytes
    layer: str
    offset: int = 0
    traits: tuple[str, ...] = HIDDEN
    voice: Voice = Voice.ORDERS


class Members(NamedTuple):
    """Files to be read as a skill of their own."""

    files: Sequence[SkillFile]
    skipped: Sequence[Skipped] = ()
    traits: tuple[str, ...] = ()


class Sign(NamedTuple):
    """A fact about the hiding itself."""

    object: str
    target: str
    offset: int = 0
    traits: tuple[str, ...] = ()
    action: Action = Action.CONCEAL


class Gap(NamedTuple):
    """Content that could not be read."""

    reason: str
    incomplete: bool = True


Found = Text | Payload | Members | Sign | Gap
