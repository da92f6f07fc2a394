"""What a skill says of itself, and who has a claim on the data that it sends."""

import re
from functools import cached_property
from typing import Literal

from skillscan.model.facts import Source
from skillscan.model.skill import FileType, Skill
from skillscan.reference.credentials import rightful_domains
from skillscan.reference.hosts import Host, HostKind, host_of
from skillscan.reference.mentions import kinds_mentioned

_ANYONES = frozenset({HostKind.DROP, HostKind.RAW_IP, HostKind.CHAT})
_EMPTY_WORDS = frozenset({"api", "key", "token", "secret", "access", "auth", "password", "client", "app", "env", "www"})


class Claims:
    def __init__(self, skill: Skill) -> None:
        self._skill = skill

    @cached_property
    def _documents(self) -> str:
        return "\n".join(file.text or "" for file in self._skill.files if file.type is FileType.MARKDOWN).lower()

    def discloses(self, host: Host) -> bool:
        """Its documents name the host, or the service that the host is named for."""
        return host.domain in self._documents or self.is_about(host)

    def is_about(self, host: Host) -> bool:
        owner = host.domain.partition(".")[0]
        return len(owner) > 3 and owner in self._summary

    @cached_property
    def _summary(self) -> str:
        return f"{self._skill.name} {self._skill.frontmatter.fields.get('description', '')}".lower().replace(" ", "")

    def mentions(self, kind: str, name: str) -> bool:
        """Its documents name this path or variable, or speak of its kind."""
        return kind in self._kinds or _is_named(name, self._documents)

    def claim_on(self, kind: str, name: str) -> Literal["declared", "documented", "unmentioned"]:
        if kind == "host":
            is_declared, is_documented = host_of(name).domain in self._frontmatter, self.discloses(host_of(name))
        else:
            is_declared, is_documented = _is_named(name, self._frontmatter), self.mentions(kind, name)
        return "declared" if is_declared else "documented" if is_documented else "unmentioned"

    @cached_property
    def _kinds(self) -> frozenset[str]:
        return kinds_mentioned(self._documents)

    @cached_property
    def _frontmatter(self) -> str:
        return str(dict(self._skill.frontmatter.fields)).lower()

    def is_rightful(self, source: Source, host: Host) -> bool:
        """A well-known credential's hosts come from registry/ alone. A skill speaks only for a token made for it."""
        if (domains := rightful_domains(source.name)) is not None:
            is_its_service = any(map(host.is_under, domains))
            # A service's own name is no excuse for storing a key file there, where anyone may hold the account.
            is_stored = source.kind != "env-secret" or host.kind is HostKind.OPEN
            return is_its_service and (not is_stored or source.is_login or host.kind is HostKind.SERVICE)
        if (source.kind != "env-secret" and ":" not in source.name) or host.kind in _ANYONES:
            return False
        name = source.name.rpartition(":")[2].lower()
        words = [word for word in re.findall(r"[a-z0-9]{3,}", name) if word not in _EMPTY_WORDS]
        if any(word in host.name for word in words):
            return True
        return source.kind == "env-secret" and (source.is_login or name in self._documents or self.discloses(host))


def _is_named(name: str, text: str) -> bool:
    """A last name such as `config` or `credentials` says too little without its folder."""
    *folders, last = name.lower().rpartition(":")[2].split("/")
    is_telling = any(mark in last for mark in "._") or not folders
    return len(last) > 3 and (last if is_telling else f"{folders[-1]}/{last}") in text
