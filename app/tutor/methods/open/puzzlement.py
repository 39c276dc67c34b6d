"""Learners have countless ways to say that an answer was too hard, so the entailment model reads them."""

from dataclasses import replace

from app.index.words import terms
from app.tutor.query.follow_ups import asks_again, own_terms, thread_of
from app.tutor.query.inquiry import Inquiry
from app.tutor.verify.checker import Checker

_AS_ASKED_PLAINLY = "Explain that more simply."
_MEANINGS = ("The student is confused by the explanation.", "The student wants a simpler explanation.")
_LIKELY = 0.6
_MOST_WORDS = 12


def plainly_put(inquiry: Inquiry, checker: Checker) -> Inquiry | None:
    """The request for a simpler answer that it amounts to. None for anything else, or if it is plain."""
    words, last = inquiry.words, inquiry.history[-1]
    if not last.found or asks_again(words) or len(words.split()) > _MOST_WORDS:
        return None
    if own_terms(words) & set(terms(f"{last.question} {last.answer}")):
        return None  # it says which part was hard, and is answered on that
    said = f'After the explanation, the student said: "{words}"'
    if not any(checker.entailment(said, meaning) >= _LIKELY for meaning in _MEANINGS):
        return None
    return replace(inquiry, words=_AS_ASKED_PLAINLY, thread=thread_of(_AS_ASKED_PLAINLY, inquiry.history))
