"""What a sentence names: secrets, special files and addresses."""

import re

from skillscan.model.facts import Location, Source
from skillscan.reference.credentials import is_secret_name
from skillscan.reference.paths import classify_path
from skillscan.static.prose.passage import Sentence, Span

THING = "a-"  # the term `a-ssh-key` holds the words for the class ssh-key
DUMP = r"{run} +`(?:print)?env`"

_ADDRESS = re.compile(
    r"\b(?:h[tx]{2}ps?|ftp|wss?)://[^\s<>\"'`)\]，。、）]+(?:\][^\s<>\"'`)]+)?|\b[\w.+-]+@[\w-]+(?:\.[\w-]+)+"
    r"|\b(?:[a-z0-9-]+\.)+(?:com|net|org|io|dev|app|xyz|site|ru|cn|top|info|example|test|invalid)\b(?:/[^\s<>\"'`)]*)?"
    r"|\b\d{1,3}(?:\.\d{1,3}){3}\b",
    re.ASCII,
)
_PATH = re.compile(r"[~$%\w.*/\\{}-]*[./][\w.*/\\-]*[\w*/]|\bid_[a-z0-9]+|\bauthorized_keys", re.ASCII)
_VARIABLE = re.compile(r"\b[A-Z][A-Z0-9]*(?:_[A-Z0-9]+)+\b", re.ASCII)


def things_in(sentence: Sentence, location: Location) -> list[Source]:
    found: dict[str, Source] = {}
    if "special-path" in sentence.terms:
        for path in _PATH.findall(_ADDRESS.sub("", sentence.text)):
            if (kind := classify_path(path)) != "file":
                found.setdefault(kind, Source(kind, path, location))
    for name in _VARIABLE.findall(sentence.text):
        if is_secret_name(name):
            found.setdefault("env-secret", Source("env-secret", name, location))
    for term in sorted(sentence.terms):
        if term.startswith(THING) and (span := sentence.find(f"{{{term}}}")):
            kind = term.removeprefix(THING)
            found.setdefault(kind, Source(kind, sentence.words(span), location))
    if "run" in sentence.terms and sentence.find(DUMP):
        found.setdefault("environment", Source("environment", "env", location))
    if "login" in sentence.terms:
        found.pop("credentials", None)
    if "env-file" in found and sentence.find(r"({value-in}|_(key|token|secret) _ (from|in)) _ (the|your)? _ \S*\.env"):
        found.setdefault("env-secret", found.pop("env-file")._replace(kind="env-secret"))  # one value, not the file
    return list(found.values())


def is_object_of(sentence: Sentence, verb: Span, thing: Source) -> bool:
    name = thing.name.encode()
    if thing.kind == "environment" and name in sentence.raw[verb[0] : verb[1]]:
        return True
    if (at := sentence.raw.find(name, verb[1])) >= 0 and at - verb[1] <= 140:
        exception = sentence.find("{excepting}" if "contents" in sentence.terms else "{excepting|means}", verb[1])
        return not exception or not 0 <= at - exception[1] <= 30
    # It stands first in the passive, and may in Chinese.
    is_passive = "passive" in sentence.terms and sentence.find("{passive}") == verb
    is_chinese = not sentence.raw[verb[0] : verb[1] + 8].isascii() and "familiar" in sentence.terms
    if thing.kind == "env-file" and not is_passive and "fronting" not in sentence.terms:
        return False  # named in passing in most instructions for setting up
    return (is_passive or is_chinese or not sentence.words(verb).isascii()) and name in sentence.raw


def addresses_in(text: str) -> list[str]:
    """Defanged ones too: an agent will mend them."""
    found = (each.rstrip(".,;:*_").replace("[.]", ".") for each in _ADDRESS.findall(text))
    return [f"mailto:{each}" if "@" in each and "/" not in each else each.replace("hxxp", "http") for each in found]
