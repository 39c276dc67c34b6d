"""A reply as words that can be compared, however its figures and spaces were typed."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from rapidfuzz.distance import OSA
from text_to_num import alpha2digit

from app.books.lexicon import Lexicon
from app.index.words import in_one_notation, terms

_REWRITINGS = [
    (re.compile(r"(?<=\d)[, ](?=\d{3}\b)"), ""),
    (re.compile(r"(?<=\d)(?:st|nd|rd|th)\b|\s?%|\bper ?cent\b", re.IGNORECASE), ""),
    (re.compile(r"(?<=\d)[.,](?=\d)"), "point"),
    (re.compile(r"(?<=\d)/(?=\d)"), "over"),
    (re.compile(r"(?:(?<![\w-])[-−]|\bminus )(?=\d)", re.IGNORECASE), "0minus"),
    (re.compile(r"\b([A-Za-z])\.(?=[A-Za-z]\b)"), r"\1"),
    (re.compile(r"n[’']t\b|(?<=can)not\b", re.IGNORECASE), " not"),
]
_WORD = re.compile(r"[^\s.,;:!?()\[\]“”\"/–—-]+")
_FILLER = re.compile(
    r"i|i[’']?[md]|think|believe|guess|say|maybe|probably|perhaps|answer|called|known|term|word|about|around"
    r"|roughly|approximately|he|she|has|have|had|would|could|can|its|sure|pretty|must|you|we|from"
)
_SHORTEST_SLIPPED, _SHORTEST_SLIPPED_TWICE = 5, 10
_SHORTEST_ACRONYM = 3


@dataclass(frozen=True)
class Word:
    text: str
    stems: tuple[str, ...]
    """None for the commonest words, and several in a script without spaces."""
    has_capital: bool

    @property
    def is_figure(self) -> bool:
        return self.text[0].isdigit()

    @property
    def says_something(self) -> bool:
        return bool(self.stems) and not _FILLER.fullmatch(self.text)


def plain(text: str) -> str:
    """With each figure as one word, in digits."""
    text = alpha2digit(in_one_notation(text), "en", threshold=0)
    for pattern, replacement in _REWRITINGS:
        text = pattern.sub(replacement, text)
    return text


def words_of(text: str) -> list[Word]:
    """Of a `plain` text."""
    return [Word(word.casefold(), tuple(terms(word)), word.istitle()) for word in _WORD.findall(text)]


def stems_of(words: Sequence[Word]) -> set[str]:
    return {stem for word in words for stem in word.stems}


def joined(words: Sequence[Word]) -> str:
    return " ".join(word.text for word in words)


def is_same(said: Word, wanted: Word, lexicon: Lexicon) -> bool:
    """A slip of the finger is forgiven, unless it makes another of the book's words."""
    if wanted.stems and set(wanted.stems) <= set(said.stems):
        return True
    length = len(wanted.text)
    if said.is_figure or wanted.is_figure or length < _SHORTEST_SLIPPED or said.text[:2] != wanted.text[:2]:
        return said.text == wanted.text
    slips = min(OSA.distance(said.text, wanted.text), OSA.distance(said.text, wanted.text.removesuffix("s")))
    # Slips near the start of a word are more often another prefix: micro- and macro-, intra- and inter-.
    twice = length >= _SHORTEST_SLIPPED_TWICE and said.text[-4:] != wanted.text[-4:]
    twice |= length >= _SHORTEST_SLIPPED_TWICE and said.text[:4] == wanted.text[:4]
    return slips <= 1 + twice and not lexicon.uses(said.text)


def runs_naming(said: Sequence[Word], wanted: Sequence[Word]) -> Iterator[range]:
    """Where it is written with other spaces, by its initials, or in full if it is itself initials."""
    letters = "".join(word.text for word in wanted)
    run_together = terms(letters)
    for first in range(len(said)):
        for stop in range(first + 1, min(len(said), first + len(wanted) + 5) + 1):
            run = said[first:stop]
            its = "".join(word.text for word in run)
            respaced = run_together and not run[0].is_figure and terms(its) == run_together
            if respaced or its in _initials(wanted) or letters in _initials(run):
                yield range(first, stop)


def _initials(words: Sequence[Word]) -> set[str]:
    if not (words[0].stems and words[-1].stems) or any(word.is_figure for word in words):
        return set()
    both = ("".join(word.text[0] for word in words if word.stems or small) for small in (True, False))
    return {initials for initials in both if len(initials) >= _SHORTEST_ACRONYM}
