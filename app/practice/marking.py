"""Mark a learner's reply against the book's words.

A small decoder calls nearly any reply right, so this compares terms. It forgives case, accents, endings,
a slip of the finger and a reply in a whole sentence. It knows no synonyms.
"""

import re
from difflib import SequenceMatcher

from app.practice.schemas import Verdict
from app.search.words import terms
from app.tutor.book import numerals

_SAME_WORD = 0.8
_SHORTEST_FORGIVEN = 5
_MOST_STRAY_TERMS = 3
_THOUSANDS = re.compile(r"(?<=\d)[, ](?=\d{3}\b)")
_DECIMAL_POINT = re.compile(r"(?<=\d)[.,](?=\d)")
_DENIAL = re.compile(r"\b(not|no|never|neither)\b|n[’']t\b", re.IGNORECASE)
_HEDGE = re.compile(r"\bor\b", re.IGNORECASE)
_CHAT = frozenset(terms("i think believe guess maybe probably answer called about around he she has have"))


def verdict_on(reply: str, expected: str, context: str) -> Verdict:
    """`context` is the prompt and its quote. Repeating their other words neither earns nor costs anything."""
    said, wanted = _terms(reply), _terms(expected)
    hits = {term for term in said if any(_same(term, other) for other in wanted)}
    found = {term for term in wanted if any(_same(term, other) for other in hits)}
    if not found or (_DENIAL.search(reply) and not _DENIAL.search(context)):
        return "wrong"
    strays = said - hits - _terms(context) - _CHAT
    another_figure = any(map(_is_figure, wanted)) and any(map(_is_figure, strays))
    hedges = strays and _HEDGE.search(reply)
    if found != wanted:
        return "wrong" if another_figure or 2 * len(found) < len(wanted) else "partly"
    return "partly" if another_figure or hedges or len(strays) > _MOST_STRAY_TERMS else "right"


def _terms(words: str) -> set[str]:
    """A figure is one term, however it is written."""
    words = re.sub(r"[A-Za-z]+", lambda word: str(numerals.WORDS.get(word[0].casefold(), word[0])), words)
    words = re.sub(r"(?<=\d)(st|nd|rd|th)\b", "", words)
    return set(terms(_DECIMAL_POINT.sub("point", _THOUSANDS.sub("", words))))


def _is_figure(term: str) -> bool:
    return term[0].isdigit()


def _same(said: str, wanted: str) -> bool:
    if said == wanted or _is_figure(wanted) or len(wanted) < _SHORTEST_FORGIVEN:
        return said == wanted
    # "Immutable" is not a slip for "mutable".
    return said[0] == wanted[0] and SequenceMatcher(None, said, wanted).ratio() >= _SAME_WORD
