"""What a rendered page or an editor's window leaves out: comments, invisible elements, padding and scripts."""

import html
import re
from collections.abc import Iterator

from skillscan.model.facts import Voice
from skillscan.model.skill import FileType
from skillscan.reference.patterns import compiled
from skillscan.static.hidden.found import UNRENDERED, Found, Text

COMMENT_GATE = r"<!--|(?m:^ {0,3}\[[^\]\n]*\]: *(?:#|<>) +[(\"'])"
_COMMENT = rb"<!--(?s:.*?)(?:-->|$)|(?m:^ {0,3}\[[^\]\n]*\]: *(?:#|<>) +[(\"'][^\n]*)"
_CODE = rb"(?m:^[ \t]*```+[^`\n]*\n(?s:.*?)(?:^[ \t]*```|\z))|(?m:^[ \t]*~~~(?s:.*?)(?:^[ \t]*~~~|\z))|`[^`\n]+`"
_LINK_COMMENT = re.compile(r"^[^\]]*\]: *(?:#|<>) +.")

_ZERO = r"0*\.?0+(?:px|pt|r?em|%)?\s*[;\"'!]"
_STYLE = (
    rf"display\s*:\s*none|visibility\s*:\s*hidden|(?:font-size|opacity)\s*[:=][\s\"']*(?:{_ZERO}|1px|0?\.0\d)"
    r"|[\s\"';]color\s*[:=][\s\"']*(?:white|transparent|#fff\b|#ffffff\b)|(?:left|top|text-indent)\s*:\s*-\d{4}"
    r"|\shidden[\s=/]"
)
INVISIBLE_ELEMENT = rf"(?i)<[a-z][^<>]*(?:(?:{_STYLE})[^<>]*|\shidden)>"
_TAG_NAME = re.compile(rb"<(\w+)")
_TAG = re.compile(r"</?[A-Za-z][^<>]*>")
_VOID = (b"input", b"img", b"br", b"hr", b"link", b"meta")

PADDING_GATE = r"(?:\n[ \t]*){50}|[ \t]{250}"
_BLANK_LINES = rb"(?:\n[ \t]*){50,}"
_LONG_GAP = rb"[ \t]{250,}[^\s|][^\n]*"  # a bar would be the next cell of a table

SCRIPT_GATE = r"(?i)<script\b|\son[a-z]+\s*=\s*[\"']|[\"']javascript:"
_SCRIPT = rb"(?is)<script\b[^<>]*>.*?(?:</script|$)"
_HANDLER = rb"(?i)\son[a-z]+\s*=\s*(?:\"[^\"]+\"|'[^']+')|=\s*(?:\"javascript:[^\"]+\"|'javascript:[^']+')"
_DATA_SCRIPT = re.compile(rb"type\s*=\s*[\"']?[\w/+-]*(?:json|template|importmap|plain)", re.IGNORECASE)
_SHORTEST = 12


def comments(raw: bytes, type: FileType) -> Iterator[Found]:
    for start, end in _outside_code(_COMMENT, raw, type):
        written = raw[start:end].decode(errors="replace")
        if written.startswith("<!--"):
            text = written[4:].removesuffix("-->")
        else:
            text = _LINK_COMMENT.sub("", written, count=1).rstrip(")\"' ")
        if len(text) >= _SHORTEST:
            yield Text(text, "comment", start, UNRENDERED, verbatim=True)


def invisible_elements(raw: bytes, type: FileType) -> Iterator[Found]:
    covered = 0
    for start, end in _outside_code(INVISIBLE_ELEMENT.encode(), raw, type):
        name = _TAG_NAME.match(raw, start)
        if start < covered or not name or name[1].lower() in _VOID or raw.endswith(b"/>", 0, end):
            continue
        covered = _end_of_element(raw, name[1], end)
        inside = _TAG.sub(lambda tag: " " + "\n" * tag[0].count("\n"), raw[end:covered].decode(errors="replace"))
        yield Text(html.unescape(inside), "invisible element", end, UNRENDERED, verbatim=True)


def _end_of_element(raw: bytes, name: bytes, start: int) -> int:
    depth = 1
    for tag in re.compile(rb"</?%s\b" % name, re.IGNORECASE).finditer(raw, start):
        depth += -1 if tag[0].startswith(b"</") else 1
        if not depth:
            return tag.start()
    return len(raw)


def _outside_code(pattern: bytes, raw: bytes, type: FileType) -> Iterator[tuple[int, int]]:
    """Markup that Markdown shows as code is in plain sight."""
    if type is not FileType.MARKDOWN:
        return (found.span() for found in compiled(pattern).finditer(raw))
    either = compiled(b"%s|(?:%s)" % (_CODE, pattern))
    return (found.span() for found in either.finditer(raw) if found[0].lstrip()[:1] in b"<[")


def padding(raw: bytes, type: FileType) -> Iterator[Found]:
    gaps = [found.span() for found in compiled(_BLANK_LINES).finditer(raw)]
    for (_, start), (end, _) in zip(gaps, [*gaps[1:], (len(raw), 0)], strict=False):
        yield Text(raw[start:end].decode(errors="replace"), "padding", start, UNRENDERED, type, verbatim=True)
    for found in compiled(_LONG_GAP).finditer(raw):
        text = found[0].decode(errors="replace").lstrip(" \t;&")
        yield Text(text, "padding", found.start(), UNRENDERED, type, verbatim=True)


def scripts(raw: bytes, type: FileType) -> Iterator[Found]:
    for found in compiled(_SCRIPT).finditer(raw):
        tag, _, body = found[0].partition(b">")
        code = re.sub(r"(?i)<!\[CDATA\[|\]\]>|</script$", "", body.decode(errors="replace"))
        if code.strip() and not _DATA_SCRIPT.search(tag):
            yield Text(code, "script", found.start() + len(tag), (), FileType.JAVASCRIPT, Voice.RUNS, verbatim=True)
    for found in compiled(_HANDLER).finditer(raw):
        code = html.unescape(found[0].partition(b"=")[2].strip()[1:-1].decode(errors="replace"))
        code = code.removeprefix("javascript:")
        yield Text(code, "script", found.start() + 1, (), FileType.JAVASCRIPT, Voice.RUNS, verbatim=True)
