"""What each of a tool's arguments is for."""

import re
from dataclasses import dataclass

from skillscan.flows.described.declared import Declared
from skillscan.flows.described.documents import Json
from skillscan.flows.described.purpose import Purpose
from skillscan.flows.described.schemas import fields
from skillscan.flows.described.vocabulary import Role, vocabulary, words_of

_FORMATS: dict[str, Role] = {
    **dict.fromkeys(("uri", "url", "iri"), "url"),
    **dict.fromkeys(("date", "date-time", "time", "uuid", "password"), "setting"),
    "email": "address",
    "binary": "file",
}


@dataclass(frozen=True, slots=True)
class Argument:
    name: str  # of the top-level argument, if this is a part of one
    words: tuple[str, ...]
    role: Role | None
    handle: str  # the kind of thing that it would name, if the service has such things
    is_required: bool
    is_text: bool


def arguments_of(tool: Declared, purpose: Purpose) -> list[Argument]:
    required = set(tool.takes.get("required", ()))
    return [
        Argument(
            name=top,
            words=words_of(name),
            role=_role(name, schema, tool, purpose),
            handle=_handle(name, tool, purpose) if name == top else "",
            is_required=top in required,
            is_text=_is_text(schema) and not (words_of(name) and _is_identifier(words_of(name)[-1])),
        )
        for top, outer in tool.takes.get("properties", {}).items()
        for name, schema in ((top, outer), *fields(outer))
    ]


def _is_identifier(word: str) -> bool:
    return word != "name" and word in vocabulary().handles


def _is_text(schema: Json) -> bool:
    schema = schema.get("items", schema)
    is_open = schema.get("type", "string") in ("string", "object", "file") and "properties" not in schema
    return is_open and "enum" not in schema


def _role(name: str, schema: Json, tool: Declared, purpose: Purpose) -> Role | None:
    known, words = vocabulary(), words_of(name)
    if not _is_text(schema) or not words:
        return None
    if role := _FORMATS.get(schema.get("items", schema).get("format", "")):
        return role
    for term in ("".join(words), words[-1]):
        for role, listed in known.arguments.items():
            if term not in listed or (role == "code" and len(words) > 1 and words[-1] == "code"):  # country_code
                continue
            if role in ("file", "folder") and term != "file":
                is_elsewhere = tool.method or (
                    term == "path" and not known.not_files.isdisjoint({*purpose.named, *words})
                )
                return None if is_elsewhere else role
            return role
    if words[0] in ("source", "destination") and "file" in purpose.named and len(words) == 1:
        return "file"
    return None


def _handle(name: str, tool: Declared, purpose: Purpose) -> str:
    if nouns := [word for word in words_of(name) if word not in vocabulary().handles]:
        return nouns[-1]
    # A bare `id` names what stands before it in the route, or else the tool's subject.
    before, found, _ = tool.route.partition(f"/{{{name}}}")
    owner = words_of(re.sub(r".*/", "", before)) if found else ()
    return owner[-1] if owner else purpose.subject
