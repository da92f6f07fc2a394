"""A dependency as package managers spell it, on a command line or in a manifest."""

import re
from typing import NamedTuple

from skillscan.model.facts import UNKNOWN, Voice
from skillscan.reference.hosts import HostKind, host_of
from skillscan.reference.indexes import is_known_index, is_placeholder
from skillscan.reference.popular import is_popular

_NAME = re.compile(r"(?:@[\w.-]+/)?[\w.-]+")
_NAMED = re.compile(r"((?:@[\w.-]++/)?[\w.-]++)(?:\[[^\]]*+\])?\s*+@\s*+(\S.*)")  # name@version, name @ url
_FORGES = {"github": "github.com", "gitlab": "gitlab.com", "bitbucket": "bitbucket.org"}
_SHORTHAND = re.compile(r"(?:(github|gitlab|bitbucket):)?(\w[\w.-]*/[\w.-]+(?:#.*)?)")
_SCP = re.compile(r"(git@[\w.-]+):(.*)")
_LOCAL = (".", "/", "~", UNKNOWN, "file:", "link:", "workspace:", "portal:")


class Dependency(NamedTuple):
    target: str  # "ecosystem:spec", or a URL
    traits: tuple[str, ...] = ()


def dependency(ecosystem: str, spec: str, voice: Voice) -> Dependency | None:
    """None for what is on this machine already."""
    spec = spec.strip()
    named = None if _SCP.match(spec) else _NAMED.fullmatch(spec)
    name, source = (named[1], named[2]) if named else ("", spec)
    if not source or source.startswith(_LOCAL):
        return None
    is_popular_name = is_popular(ecosystem, name)
    if source.startswith("npm:"):
        real = package_name(source[4:])
        return Dependency(source, ("alias",) if is_popular_name and not is_popular("npm", real) else ())
    if url := _address(ecosystem, source):
        # A project's own repository, or a fork of it, bears its name.
        is_other = is_popular_name and _letters(name.rpartition("/")[2]) not in _letters(url.partition("#")[0])
        is_alias = is_other and host_of(url).kind is HostKind.FORGE
        return Dependency(url, (*address_traits(url, voice), *(["alias"] if is_alias else [])))
    return Dependency(f"{ecosystem}:{spec}")


def package_name(spec: str) -> str:
    found = _NAME.match(spec)
    return found[0] if found and spec[found.end() : found.end() + 1] not in (UNKNOWN, "/") else ""


def address_traits(url: str, voice: Voice) -> tuple[str, ...]:
    if is_known_index(url):
        return ("known-index",)
    return ("placeholder",) if voice is not Voice.RUNS and is_placeholder(url) else ()


def _address(ecosystem: str, source: str) -> str:
    if "://" in source:
        return source.split()[0]
    if scp := _SCP.match(source):
        return f"ssh://{scp[1]}/{scp[2]}"
    short = _SHORTHAND.fullmatch(source)
    return f"https://{_FORGES[short[1] or 'github']}/{short[2]}" if short and (short[1] or ecosystem == "npm") else ""


def _letters(text: str) -> str:
    return "".join(filter(str.isalnum, text.lower()))
