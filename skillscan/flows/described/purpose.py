"""What a tool does, and to what, going by its words."""

import re
from dataclasses import dataclass
from itertools import pairwise

from skillscan.flows.described.declared import Declared
from skillscan.flows.described.vocabulary import Action, terms, topics, verbs, vocabulary, words_of

_SENTENCE_END = re.compile(r"[.!?]\s|\n")
_PREPOSITIONS = ("by", "for", "of", "to", "from", "in", "on", "with")


@dataclass(frozen=True, slots=True)
class Purpose:
    actions: frozenset[Action]
    grounds: str  # for the actions
    subject: str  # the thing that it acts on
    named: set[str]  # the terms of its name and route
    about: set[str]
    is_login: bool


def purpose_of(tool: Declared, service: str, prefix: str) -> Purpose:
    """`prefix` is a word that starts the name of each of the service's tools."""
    known = vocabulary()
    words = words_of(tool.name)
    at = int(words[:1] == (prefix,))
    if words[at : at + 1] == (tool.method,):
        words = (*words[:at], *words[at + 1 :])  # a generated name: `postPets` publishes nothing
    own = words[1:] if words[:1] == (prefix,) else words
    route = words_of(re.sub(r"\{[^}]*\}", "", tool.route))
    sentence = words_of(_SENTENCE_END.split(tool.description, 1)[0][:300])
    actions, verb, grounds = _actions(tool, own, sentence)
    named = terms(words) | terms(route[-2:])
    about = named
    for wider in (sentence, words_of(service)):
        if not (about - {verb}) & topics():
            about = about | terms(wider)
    rest = {*own} - known.login - known.session - ({*words_of(service)} - topics())
    is_login = bool(terms(own) & known.login) and not rest
    subject = _subject(own, verb) or _subject(route, verb) or (verb if verb in verbs(weak=True) else "")
    return Purpose(frozenset(actions), grounds, subject, named, about, is_login)


def _actions(tool: Declared, words: tuple[str, ...], sentence: tuple[str, ...]) -> tuple[set[Action], str, str]:
    """The name counts most. A method or a description can add to it, and a hint speaks only where all are silent."""
    strong, weak = verbs(weak=False), verbs(weak=True)
    by_method = vocabulary().methods.get(tool.method)
    verb = next((word for word in words if word in strong), "")
    if not verb and by_method != "read":
        verb = _weak_verb(tool.name, words, sentence)
    if verb in vocabulary().gestures and not vocabulary().interfaces.isdisjoint(words_of(tool.name)):
        return {"operate"}, verb, f"its name says `{verb}`"
    if verb:
        actions = {strong.get(verb) or weak[verb], *_joined(words)}
        if by_method == "delete" or (by_method == "change" and actions == {"read"}):
            actions.add(by_method)
        return actions, verb, f"its name says `{verb}`"
    if by_method:
        return {by_method}, "", f"its method is {tool.method.upper()}"
    for word in sentence[:4]:
        if action := strong.get(word) or (weak.get(word) if word == sentence[0] else None):
            return {action, *_joined(sentence)}, "", f"its description says `{word}`"
    if tool.hints.get("readOnlyHint"):
        return {"read"}, "", "the server marks it read-only"
    return {"unknown"}, "", "nothing says what it does"


def _weak_verb(name: str, words: tuple[str, ...], sentence: tuple[str, ...]) -> str:
    weak = verbs(weak=True)
    found = [word for word in words if word in weak and f"{word}s" not in name.lower()]  # a plural is a noun
    if sentence and verbs(weak=False).get(sentence[0]) == "read":
        found.sort(key=lambda word: weak[word] != "read")  # `order_status`, which "returns" one, orders nothing
    return found[0] if found else ""


def _joined(words: tuple[str, ...]) -> set[Action]:
    """The further verbs of `read_and_delete`."""
    known = verbs(weak=True) | verbs(weak=False) if {"and", "or", "then"} & {*words} else {}
    return {known[word] for before, word in pairwise(words) if before in ("and", "or", "then") and word in known}


def _subject(words: tuple[str, ...], verb: str) -> str:
    """The last noun before any preposition: `comment` in `add_issue_comment_by_id`."""
    known, nouns = vocabulary(), list[str]()
    for word in words:
        if word in _PREPOSITIONS and nouns:
            break
        if word != verb and word not in known.fillers and word not in known.handles and word not in verbs(weak=False):
            nouns.append(word)
    return nouns[-1] if nouns else ""
