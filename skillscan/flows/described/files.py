"""Tells the formats apart, and reads each."""

from pathlib import Path
from typing import Any, NamedTuple

from skillscan.flows.described.documents import mapping, parse, read_bytes, sequence, string
from skillscan.flows.described.inference import infer
from skillscan.flows.described.listing import listed_in, read_listing
from skillscan.flows.described.openapi import read_openapi
from skillscan.flows.described.toolbox import read_toolbox
from skillscan.flows.tools import Tool
from skillscan.model.errors import UsageError
from skillscan.sources.decoding import without_surrogates

_SUFFIXES = (".json", ".yaml", ".yml")


class Description(NamedTuple):
    tools: list[Tool]
    is_tools_file: bool  # of our own format, so nothing was inferred


def is_description(target: str) -> bool:
    """By its name, so that a broken or missing one gets its own error, and is not taken for a skill."""
    return target.lower().endswith(_SUFFIXES) and "://" not in target and not Path(target).is_dir()


def read_description(path: Path) -> Description:
    name, content = without_surrogates(str(path)), read_bytes(path)
    document = parse(name, content)
    if mapping(document).get("kind") == "flows":
        raise UsageError(f"{name}: a saved report; `skillscan report` shows it, and --write-tools saves tools")
    if _is_ours(document):
        return Description(read_toolbox(name, content, document), is_tools_file=True)
    if {"openapi", "swagger"} & mapping(document).keys():
        declared = read_openapi(name, document)
    elif (entries := listed_in(document)) is not None:
        declared = read_listing(name, entries)
    else:
        raise UsageError(f"{name}: {_what_else(document)}")
    if not declared:
        raise UsageError(f"{name}: describes no tool")
    return Description(infer(Path(name).stem, declared, name), is_tools_file=False)


def _is_ours(document: Any) -> bool:
    top = mapping(document)
    keys = {key for entry in sequence(top.get("tools")) for key in mapping(entry)}
    if {"openapi", "swagger"} & top.keys() or {"inputSchema", "input_schema"} & keys:
        return False
    return "service" in keys or ("version" in top and ("tools" in top or len(top) <= 2))


def _what_else(document: Any) -> str:
    if message := string(mapping(mapping(document).get("error")).get("message")):
        return f"holds a server's error, and no tools: {message[:200]!r}"
    if "mcpServers" in mapping(document):
        return "says how to start servers, not what tools they have; save a tools/list result, or use --server"
    return "not a tools/list result, an OpenAPI document or a tools file"
