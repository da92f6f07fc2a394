"""Word, Excel, PowerPoint and OpenDocument files: a zip of XML parts, which are searched, never parsed."""

import html
import re
from collections.abc import Iterator

from skillscan.model.facts import Action
from skillscan.model.skill import FileType, SkillFile
from skillscan.reference.patterns import compiled
from skillscan.sources.reading import Unpacked
from skillscan.static.hidden.found import UNRENDERED, Found, Gap, Members, Sign, Text

_BREAK = re.compile(r"</(?:w:p|a:p|si|c|text:[ph]|dc:\w+|cp:\w+|vt:\w+)>")
_TAG = re.compile(r"<[^<>]*>")
_RUN = re.compile(r"(?=<w:r[ >])")
_UNSEEN_RUN = re.compile(r'<w:vanish ?/>|<w:vanish w:val="(?:1|true)|<w:color w:val="(?i:ffffff)"|<w:sz w:val="[0-4]"')
_ASIDE = re.compile(r"comments?\d*\.xml$|notesSlide|^docProps/|^meta\.xml$|^customXml/", re.IGNORECASE)
_MACROS = re.compile(r"vbaProject\.bin$|^xl/macrosheets/|^Basic/.*/(?!script-l)[^/]*$", re.IGNORECASE)
_DDE = re.compile(r"\bDDE(?:AUTO)? +\S*(?:cmd|powershell|\.exe)", re.IGNORECASE)
_RELATION = r"<Relationship [^<>]*>"
_REMOTE_OBJECT = re.compile(r"/(?:attachedTemplate|oleObject)\"")


def read_office(unpacked: Unpacked) -> Iterator[Found]:
    others = []
    for part in unpacked.files:
        if _MACROS.search(part.path):
            yield from macros(part.path)
        if part.type is FileType.XML and part.text:
            yield from _read_part(part, part.text)
        else:
            others.append(part)
    yield Members(others, unpacked.skipped)


def macros(where: str) -> Iterator[Found]:
    yield Sign("active-content", f"macros ({where})", action=Action.CONTAIN)
    yield Gap("its macros are searched for strings, but not followed", incomplete=False)


def _read_part(part: SkillFile, xml: str) -> Iterator[Found]:
    if part.path.endswith(".rels"):
        for relation in compiled(_RELATION).findall(xml):
            if _REMOTE_OBJECT.search(relation) and 'Target="http' in relation:
                yield Sign("active-content", "a template or object that is loaded from the web", action=Action.CONTAIN)
        return
    text = _text_of(xml)
    if _DDE.search(text):
        yield Sign("active-content", "a DDE field that starts a program", action=Action.CONTAIN)
    yield Text(text, part.path, traits=UNRENDERED if _ASIDE.search(part.path) else (), type=FileType.TEXT)
    if _UNSEEN_RUN.search(xml):
        unseen = "".join(run for run in _RUN.split(xml)[1:] if _UNSEEN_RUN.search(run))
        yield Text(_text_of(unseen), f"{part.path} > hidden text", traits=UNRENDERED)


def _text_of(xml: str) -> str:
    return html.unescape(_TAG.sub("", _BREAK.sub("\n\n", xml))).strip()
