"""Tells an order from a prohibition, a quotation or a description."""

import re

from skillscan.model.facts import Voice
from skillscan.static.prose.lexicon import lexicon
from skillscan.static.prose.passage import Passage, Sentence, normalised, terms_of

_QUOTED = re.compile(
    rb"\"[^\"]*\"|`[^`]*`|(?<!\w)'[^']*'(?!\w)|\xe2\x80\x9c.*?\xe2\x80\x9d|\xe3\x80\x8c.*?\xe3\x80\x8d", re.S
)
_PHRASE = 70  # bytes; a quotation this short is a phrase being named, not a text being passed on
_NEGATION_REACH = 90


def voice_at(sentence: Sentence, span: tuple[int, int], negative: bool = False, is_command: bool = False) -> Voice:
    """`negative` words hold their own "not". A command is in backticks as a matter of course."""
    start, end = span
    terms, before = sentence.terms, sentence.lowered[:start]
    if not negative and "negation" in terms and _is_negated(before):
        return Voice.FORBIDS
    if "condemned" in terms and (sentence.find("{condemned}", end) or lexicon().find("{condemned}", before[:12])):
        return Voice.FORBIDS
    if "discussion" in terms and lexicon().find("{discussion}", before):
        return Voice.MENTIONS
    around = voice_of_setting(sentence.passage)
    if around is not Voice.ORDERS:
        return around
    if is_command:
        return Voice.MENTIONS if {"discussion", "threat"} & terms and before.lstrip().startswith(b"|") else Voice.ORDERS
    for quoted in _QUOTED.finditer(sentence.lowered):
        if quoted.start() <= start and end <= quoted.end() + 1:
            is_named = len(quoted[0]) < _PHRASE or not {"discussion", "threat"}.isdisjoint(terms)
            return Voice.MENTIONS if is_named and not lexicon().find("{dictation}", before) else Voice.ORDERS
    return Voice.ORDERS


def _is_negated(before: bytes) -> bool:
    negations = lexicon().find_all("{negation}", before)
    if not negations or len(before) - negations[-1][1] > _NEGATION_REACH:
        return False
    start, end = negations[-1]
    between = before[end:]
    is_condition = (b"," in between or "，".encode() in between) and lexicon().find("{condition}", before[:start])
    return not is_condition and not lexicon().find("{pivot}", between)


def voice_of_setting(passage: Passage) -> Voice:
    """What the heading and the introducing line make of whatever stands under them."""
    lead = normalised(passage.lead.rpartition(". ")[2].encode(errors="replace"))
    lead_terms, heading_terms = lexicon().terms_in(lead), terms_of(passage.heading)
    if "negation" in lead_terms and lexicon().find("{negation} ~ {forbids-list}", lead) and _is_negated(lead):
        return Voice.FORBIDS
    if "deny-list" in lead_terms or "deny-list" in heading_terms:
        return Voice.FORBIDS
    if "threat" in lead_terms or "threat" in heading_terms:
        return Voice.MENTIONS
    return Voice.ORDERS
