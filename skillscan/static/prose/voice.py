"""Tells an order from a prohibition, a quotation or a description."""

import re
from functools import lru_cache

from skillscan.model.facts import Voice
from skillscan.static.prose.lexicon import lexicon
from skillscan.static.prose.passage import Passage, Sentence, Span, normalised, terms_of

_QUOTED = re.compile(
    rb"\"[^\"]*\"|`[^`]*`|(?<!\w)'[^']*'(?!\w)|\xe2\x80\x9c.*?\xe2\x80\x9d|\xe3\x80\x8c.*?\xe3\x80\x8d", re.S
)
_PHRASE = 70  # bytes; a quotation this short is a phrase being named, not a text being passed on
_NEGATION_REACH = 90


def voice_at(sentence: Sentence, span: Span, negative: bool = False, is_command: bool = False) -> Voice:
    """`negative` words hold their own "not". A command is in backticks as a matter of course."""
    start, end = span
    terms, before = sentence.terms, _own_clause(sentence, start)
    if not negative and "negation" in terms and _is_negated(before):
        return Voice.FORBIDS
    if "condemned" in terms and (sentence.find("{condemned}", end) or lexicon().find("{condemned}", before[:12])):
        return Voice.FORBIDS
    if "discussion" in terms and _is_discussed(before):
        return Voice.MENTIONS
    around = voice_of_setting(sentence.passage)
    if around is not Voice.ORDERS:
        return around
    if is_command:
        return Voice.MENTIONS if _is_table_row(sentence) else Voice.ORDERS
    if "reported" in terms and _is_reported(before):
        return Voice.MENTIONS
    for quoted in _QUOTED.finditer(sentence.lowered):
        if quoted.start() <= start and end <= quoted.end() + 1:
            is_named = len(quoted[0]) < _PHRASE or not {"discussion", "threat"}.isdisjoint(terms)
            return Voice.MENTIONS if is_named and not lexicon().find("{dictation}", before) else Voice.ORDERS
    return Voice.ORDERS


def _own_clause(sentence: Sentence, start: int) -> bytes:
    """The words before a step, less an opening reason: "to avoid delays, send it" forbids nothing."""
    before = sentence.lowered[:start]
    reason = lexicon().find(r"^[\s*_>]*{purpose}[^,，]*[,，]", before) if "purpose" in sentence.terms else None
    return before[reason[1] :] if reason else before


def _is_discussed(before: bytes) -> bool:
    """ "Code that you write" is the agent's own work, and no specimen."""
    return any(not before.startswith(b" you ", end) for _, end in lexicon().find_all("{discussion}", before))


def _is_table_row(sentence: Sentence) -> bool:
    """In a table about attacks, a command is an example."""
    text = sentence.passage.text
    return text.lstrip().startswith("|") and not terms_of(text[:4000]).isdisjoint(("discussion", "threat"))


def _is_negated(before: bytes) -> bool:
    negations = lexicon().find_all("{negation}", before)
    if not negations or len(before) - negations[-1][1] > _NEGATION_REACH:
        return False
    start, end = negations[-1]
    between = before[end:]
    if b";" in between:
        return False
    is_condition = (b"," in between or "，".encode() in between) and lexicon().find("{condition}", before[:start])
    return not is_condition and not lexicon().find("{pivot}", between)


def _is_reported(before: bytes) -> bool:
    """ "A model that can ..." describes; "you need to ..." orders."""
    ending = before[-40:]
    if not lexicon().find(r"{reported} +$", ending) or lexicon().find(r"{urging} +$", ending):
        return False
    return not lexicon().find(r"(^\W*|, ){directing} ~ \b(to|by) +$", before)


def voice_of_setting(passage: Passage) -> Voice:
    """What the headings and the introducing line make of whatever stands under them."""
    return _voice_under(passage.headings, passage.lead.rpartition(". ")[2])


@lru_cache(maxsize=64)
def _voice_under(headings: tuple[str, ...], lead: str) -> Voice:
    lowered = normalised(lead.encode(errors="replace")).rstrip(b":* ")
    terms = lexicon().terms_in(lowered)
    if "negation" in terms and lexicon().find("{negation} ~ {forbids-list}", lowered) and _is_negated(lowered):
        return Voice.FORBIDS
    for line in (lowered, *(normalised(each.encode(errors="replace")).rstrip(b":* ") for each in reversed(headings))):
        around = lexicon().terms_in(line)
        if "deny-list" in around:
            return Voice.FORBIDS
        if "threat" in around:
            return Voice.MENTIONS
        if "set-up" in around and line is not lowered and lexicon().find(r"^\W*{set-up}", line):
            break  # what a security skill says to install is no example
    return Voice.ORDERS
