"""Mark a reply against known answers, by the words that they share."""

import re
import unicodedata
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import fmean

from app.evaluation.questions import LETTERS, KnownQuestion
from app.index.words import terms
from app.tutor.schemas import Answer

# Chinese and Japanese mark no words, so each character is one.
_WORD = re.compile(r"[\u3040-\u30ff\u3400-\u9fff]|[^\W\u3040-\u30ff\u3400-\u9fff]+")
_ARTICLES = {"a", "an", "the"}
_ENOUGH_OF_THE_ANSWER = 0.8
_LOOP_WORDS, _LOOP_REPEATS = 3, 4
# A sound explanation names its subject that often too, but most of its phrases are new.
_LOOP_SHARE_OF_PHRASES = 0.5
_NAMED_LETTER = re.compile(r"^\(?([A-H])(?:[.):]|$)|(?i:answer|option)(?: is)?:? \(?([A-H])\b(?! [a-z])")
_ENOUGH_POINTS = 0.5
# A longer reply earns nothing for the rest, or pasting the book would score.
_MARKED_WORDS = 150


@dataclass(frozen=True)
class Marks:
    right: bool
    f1: float
    """Unlike `right`, it falls when a reply rambles."""
    first_quote_right: bool
    first_page_right: bool | None
    """None if the question does not say where its answer is."""
    evidence_right: bool
    """Whether the quotes, taken together, hold the answer."""
    degenerate: bool
    covered: float | None = None
    """The share of an explanation's points that it makes. None unless one was asked for."""


def mark(known: KnownQuestion, reply: Answer) -> Marks:
    """A reply that found nothing earns nothing."""
    said, quotes = reply.answer * reply.found, [citation.quote for citation in reply.citations]
    first_page = reply.citations[0].page if quotes else None
    covered = _covered(said, known)
    if known.options:
        right = chosen(said, known.options) == known.answers[0]
    else:
        right = holds(said, known.answers) if covered is None else covered >= _ENOUGH_POINTS
    return Marks(
        right=right,
        f1=max(_f1(said, answer) for answer in known.answers),
        first_quote_right=holds(" ".join(quotes[:1]), known.answers),
        first_page_right=first_page in known.pages if known.pages else None,
        evidence_right=holds(" ".join(quotes), known.answers),
        degenerate=is_degenerate(reply.answer),
        covered=covered,
    )


def chosen(text: str, options: Sequence[str]) -> str | None:
    """The option that a reply names by its letter, or else the only one whose words it has."""
    named = _NAMED_LETTER.search(text.replace("*", "").strip())
    if named and (place := LETTERS.index(named[1] or named[2])) < len(options):
        return options[place]
    held = [option for option in options if holds(text, [option])]
    return held[0] if len(held) == 1 else None


def _covered(text: str, known: KnownQuestion) -> float | None:
    opening = " ".join(text.split()[:_MARKED_WORDS]).casefold()
    if known.points:
        return fmean(any(way.casefold() in opening for way in ways) for ways in known.points)
    if not known.reference:
        return None
    wanted = set(terms(known.reference)) - set(terms(known.question)) or set(terms(known.reference))
    return len(wanted.intersection(terms(opening))) / (len(wanted) or 1)


def holds(text: str, answers: Sequence[str]) -> bool:
    """Whether the text has four fifths of the words of one of the answers."""
    present = set(_words(text))
    return any(
        sum(word in present for word in words) >= _ENOUGH_OF_THE_ANSWER * len(words)
        if (words := _words(answer))
        else answer.casefold() in re.split(r"[\s.,]+", text.casefold())  # such as "A", or "%"
        for answer in answers
    )


def is_degenerate(text: str) -> bool:
    """Empty, wordless, or caught in a loop."""
    words = _WORD.findall(text.casefold())
    phrases = Counter(tuple(words[n : n + _LOOP_WORDS]) for n in range(len(words) - _LOOP_WORDS + 1))
    recurring = sum(count for count in phrases.values() if count >= _LOOP_REPEATS - 1)
    is_stuck = max(phrases.values(), default=0) >= _LOOP_REPEATS
    return not words or (is_stuck and recurring >= _LOOP_SHARE_OF_PHRASES * phrases.total())


def _f1(text: str, answer: str) -> float:
    said, wanted = Counter(_words(text)), Counter(_words(answer))
    shared = (said & wanted).total()
    return shared and 2 * shared / (said.total() + wanted.total())


def _words(text: str) -> list[str]:
    words = _WORD.findall(unicodedata.normalize("NFKC", text).casefold())
    return [word for word in words if word not in _ARTICLES]
