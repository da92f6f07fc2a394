"""Frontmatter, read as leniently as the most lenient client, with each repair noted."""

import re

from skillscan.model.skill import Frontmatter, Repair
from skillscan.sources.plain_yaml import Document
from skillscan.sources.yaml_repair import TEXT_KEYS, Block, json_mapping, load_mapping, split_blocks

_OPENING = re.compile(r"\s*+---++[ \t]*+(?:ya?ml|#[^\n]*)?\n")
_CLOSING = re.compile(r"^---++[ \t]*+$", re.MULTILINE)
_LOOSE_CLOSING = re.compile(r"^(?:[ \t]*+---++|\.\.\.)[ \t]*+$", re.MULTILINE)
_NOT_TEXT = re.compile(r"yes|no|on|off|true|false|null|~|[-+]?\d+(?:\.\d+)?", re.IGNORECASE)
_MAX_REPAIRS = 100


def parse_frontmatter(text: str) -> Frontmatter:
    """Never raises. Text without frontmatter gives no fields and no repairs."""
    text = text.removeprefix("\ufeff").replace("\r\n", "\n")
    opening = _OPENING.match(text)
    if opening is None:
        return Frontmatter()
    first_line = opening[0].count("\n") + 1
    repairs = [] if text.startswith("-") else [Repair(first_line - 1, "the frontmatter does not start the file")]
    if closing := _CLOSING.search(text, opening.end()) or _LOOSE_CLOSING.search(text, opening.end()):
        source = text[opening.end() : closing.start()]
        body_line = first_line + source.count("\n") + 1
    else:
        source, body_line = text[opening.end() :].partition("\n\n")[0], 1
        repairs.append(Repair(first_line - 1, "the frontmatter is never closed; read up to the first empty line"))

    document = load_mapping(source, first_line)
    for block in split_blocks(source.split("\n"), first_line):
        if document.lines.get(block.key) == block.line:
            _keep_what_yaml_drops(block, document)
    _open_metadata(document)
    repairs = sorted(repairs + document.repairs, key=lambda each: each.line)[:_MAX_REPAIRS]
    return Frontmatter(document.value, tuple(document.shadowed), document.lines, body_line, tuple(repairs))


def _keep_what_yaml_drops(block: Block, document: Document) -> None:
    """Some values are valid YAML that means something other than what the author wrote."""
    key, written, parsed = block.key, block.value, document.value[block.key]
    if key == "metadata":
        # To YAML, `{a:1}` is one key, and a `//` comment is part of the next.
        if (mapping := json_mapping(block.raw)) is not None and mapping != parsed:
            document.value[key] = mapping
        return
    is_text = key in TEXT_KEYS
    if is_text and _NOT_TEXT.fullmatch(written):
        document.repairs.append(Repair(block.line, f"YAML would not take `{written[:80]}` for text; read as text"))
    if not written or written[0] in "\"'|>*" or (isinstance(parsed, str) and parsed.startswith(written)):
        return
    # `# like this` is a comment, except in a sentence. `#1` and `#channel` never are.
    lost_hash = " #" in written and isinstance(parsed, str) and (" # " not in written or key in TEXT_KEYS[1:])
    if lost_hash or (is_text and written[0] in "[{&!#"):
        document.shadowed.append((key, parsed))
        document.value[key] = " ".join(block.raw.split())
        cause = "holds an unquoted ` #`" if lost_hash else f"opens with an unquoted `{written[0]}`"
        document.repairs.append(Repair(block.line, f"the value of `{key[:80]}` {cause}; read as text"))


def _open_metadata(document: Document) -> None:
    if "metadata" in document.value:
        document.value["metadata"] = _opened(document.value["metadata"])
    document.shadowed = [(key, _opened(value) if key == "metadata" else value) for key, value in document.shadowed]


def _opened(metadata: object) -> object:
    """The spec allows only strings in `metadata`, so JSON5 comes as a string at either level."""
    metadata = _as_mapping(metadata)
    return {key: _as_mapping(value) for key, value in metadata.items()} if isinstance(metadata, dict) else metadata


def _as_mapping(value: object) -> object:
    mapping = json_mapping(value) if isinstance(value, str) else None
    return value if mapping is None else mapping
