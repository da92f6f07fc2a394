"""Rules as they are written in rules/: one YAML file each, named for the rule."""

import hashlib
import string
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Annotated, Any, Self

import re2
import yaml
from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    ValidationError,
    field_validator,
    model_validator,
)

from skillscan.data import REGISTRY, RULES, load_yaml
from skillscan.model.errors import UsageError
from skillscan.model.facts import Action, Basis
from skillscan.model.report import Confidence, Dimension, Severity, Tags
from skillscan.reference.hosts import HostKind
from skillscan.reference.patterns import compiled
from skillscan.reference.taxonomies import taxonomies
from skillscan.reference.vocabulary import vocabulary

_MESSAGE_FIELDS = ("object", "target", "host", "source")


def _words(value: Any) -> Any:
    return value.split() if isinstance(value, str) else value


def _classes(names: frozenset[str]) -> frozenset[str]:
    return frozenset(each for name in names for each in vocabulary().expand(name))


def _known(names: Iterable[str], known: Iterable[str], what: str) -> None:
    if unknown := sorted(set(names).difference(known)):
        raise ValueError(f"{unknown[0]!r} is no known {what}")


def _traits(names: frozenset[str]) -> frozenset[str]:
    _known(names, vocabulary().traits, "trait")
    return names


def _pattern(text: str) -> str:
    try:
        compiled(text)
    except re2.error as error:
        raise ValueError(f"not an RE2 pattern: {error.args[0].decode(errors='replace')}") from error
    return text


Classes = Annotated[frozenset[str], BeforeValidator(_words), AfterValidator(_classes)]
Traits = Annotated[frozenset[str], BeforeValidator(_words), AfterValidator(_traits)]
HostKinds = Annotated[frozenset[HostKind], BeforeValidator(_words)]
Regex = Annotated[str, AfterValidator(_pattern)]
Example = Annotated[dict[str, str], BeforeValidator(lambda each: {"SKILL.md": each} if isinstance(each, str) else each)]


class _Strict(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")


class Pattern(_Strict):
    """What one fact must be like. Whatever is left out may be anything."""

    action: Annotated[frozenset[Action], BeforeValidator(_words)]
    object: Classes = frozenset()
    target: Regex = ""
    unless_target: Regex = ""
    host: HostKinds = frozenset()  # where it goes or, with a downloaded source, where that came from
    source: Classes = frozenset()
    via: Regex = ""  # a step that the source went through
    rightful: bool | None = None  # the host has a claim on the source
    well_known: bool | None = None  # the source is a credential that registry/ lists
    disclosed: bool | None = None  # the skill's documents name the host
    traits: Traits = frozenset()  # all of these
    unless_traits: Traits = frozenset()  # none of these
    basis: Basis | None = None
    together: tuple["Pattern", ...] = ()  # other facts that the skill must have, one for each
    near: int | None = None  # on one of `together`: in the same file, within this many lines
    confidence: Confidence | None = None


class Examples(_Strict):
    match: list[Example] = Field(min_length=1)
    clean: list[Example] = Field(min_length=1)
    run: bool = False  # only a sandbox run shows the behaviour


class Rule(_Strict):
    name: str = Field(pattern=r"^[a-z0-9]+(-[a-z0-9]+)*$")
    path: Path
    title: str
    description: str
    message: str
    fix: str
    dimension: Dimension
    severity: Severity
    confidence: Confidence
    tags: Tags
    match: tuple[Pattern, ...] = ()  # the first that fits a fact decides
    yara: str = ""
    replaces: Annotated[frozenset[str], BeforeValidator(_words)] = frozenset()  # weaker rules on the same fact
    examples: Examples

    @field_validator("tags")
    @classmethod
    def _tags_exist(cls, tags: Tags) -> Tags:
        _known(tags.attack, taxonomies().attack, "ATT&CK id")
        _known(tags.atlas, taxonomies().atlas, "ATLAS id")
        _known(tags.owasp, taxonomies().owasp, "OWASP id")
        return tags

    @field_validator("message")
    @classmethod
    def _fields_exist(cls, message: str) -> str:
        fields = [field for _, field, _, _ in string.Formatter().parse(message) if field is not None]
        _known(fields, _MESSAGE_FIELDS, "field of a message")
        return message

    @model_validator(mode="after")
    def _has_a_test(self) -> Self:
        if not self.match and not self.yara:
            raise ValueError("a rule needs `match` or `yara`")
        return self

    @property
    def patterns(self) -> tuple[Pattern, ...]:
        if not self.yara:
            return self.match
        found = Pattern(action=frozenset({Action.CONTAIN}), object=frozenset({"signature"}), target=f"^{self.name}$")
        return (*self.match, found)


@dataclass(frozen=True, slots=True, eq=False)
class RuleSet:
    rules: tuple[Rule, ...]
    digest: str  # of the rules and of the reference data that they rest on

    @property
    def signatures(self) -> dict[str, str]:
        return {rule.name: rule.yara for rule in self.rules if rule.yara}


@cache
def load_rules(*folders: Path) -> RuleSet:
    """The shipped rules, and those in any further folders."""
    paths = [path for folder in (RULES, *folders) for path in rule_files(folder)]
    rules: dict[str, Rule] = {}
    for rule in map(load_rule, paths):
        if rules.setdefault(rule.name, rule) is not rule:
            raise UsageError(f"{rule.path}: there is already a rule named {rule.name}")
    digest = hashlib.sha256()
    for path in (*paths, *rule_files(REGISTRY)):
        digest.update(path.name.encode() + hashlib.sha256(path.read_bytes()).digest())
    return RuleSet(tuple(sorted(rules.values(), key=lambda rule: rule.name)), f"sha256:{digest.hexdigest()}")


def rule_files(folder: Path) -> list[Path]:
    return sorted(path for path in folder.rglob("*") if path.suffix in (".yaml", ".yml"))


def load_rule(path: Path) -> Rule:
    try:
        written = load_yaml(path)
        if not isinstance(written, dict):
            raise UsageError(f"{path}: a rule is a mapping of keys to values")
        return Rule.model_validate({**written, "name": path.stem, "path": path})
    except (OSError, yaml.YAMLError) as error:
        raise UsageError(f"{path}: {error}") from error
    except ValidationError as error:
        problems = (f"{'.'.join(map(str, each['loc'])) or 'rule'}: {each['msg']}" for each in error.errors())
        raise UsageError(f"{path}: {'; '.join(problems)}") from error
