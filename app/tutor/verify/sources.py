"""Nominate, by their meaning and their words, the sentences that may bear a claim out."""

import math
import re
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence

import numpy as np
from numpy.typing import NDArray

from app.clean_text import one_line
from app.index.book_index import Sentence
from app.index.words import terms

Vectors = Callable[[Sequence[str]], NDArray[np.float32]]
"""A unit vector for each text, [texts, width]."""

# Excerpts are mostly fewer sentences than this. Of a whole book, only so many are embedded for a claim.
_SHORTLIST = 48
# Of the share of a claim's words, against the cosine.
_WORDS_WEIGHT = 1.5
_LEAST_SHARE = 0.2
_LEAST_COSINE = 0.5
_MOST_CITED = 4
_MOST_OF_IT = 0.6
_LONGEST_LIST = 12
_ITEM = re.compile(r"(?:[-–•●▪*]|\(?\w[.)]) ")


class Sources:
    """The sentences that a decoder was shown, in the book's order."""

    def __init__(self, quotes: Collection[Sentence], vectors: Vectors | None = None) -> None:
        self.quotes = sorted(set(quotes), key=lambda quote: (quote.book_id, quote))
        self._vectors = vectors
        self._terms = {quote: set(terms(quote.as_read)) for quote in self.quotes}
        self._counts = Counter(term for own in self._terms.values() for term in own)

    @property
    def terms(self) -> Collection[str]:
        return self._counts.keys()

    def passage(self, claim: str, chars: int) -> list[Sentence]:
        """The unbroken run of about so many characters that is nearest to a claim."""
        wanted, likeness = set(terms(claim)), self._likeness(claim)
        whole = self._weight(wanted) or 1

        def worth(run: Sequence[int]) -> tuple[float, int]:
            held = wanted & set().union(*(self._terms[self.quotes[n]] for n in run))
            return max(likeness.get(n, 0) for n in run) + _WORDS_WEIGHT * self._weight(held) / whole, -len(
                run
            )

        best = max((run for n in likeness for run in self._runs_from(n, chars)), key=worth, default=())
        return [self.quotes[n] for n in best]

    def gathered(self, claim: str, chars: int) -> list[Sentence]:
        """Sentences from anywhere, each picked for what it adds, that fill about so many characters."""
        wanted, likeness = set(terms(claim)), self._likeness(claim)
        whole = self._weight(wanted) or 1
        missing, chosen = set(wanted), set[int]()

        def worth(n: int) -> float:
            held = self._terms[self.quotes[n]]
            return likeness[n] + (self._weight(wanted & held) / 2 + self._weight(missing & held)) / whole

        while likeness:
            best = max(likeness, key=worth)
            more = chosen | {best, *self._leant_on(best)}
            if not chosen or self._chars(more) <= chars:
                chosen = more
                missing -= self._terms[self.quotes[best]]
            del likeness[best]
        return [self.quotes[n] for n in sorted(chosen)]

    def bearing_on(self, claim: str, premise: Sequence[Sentence]) -> list[Sentence]:
        """The sentences of a premise that each add something to a claim's support, the most first."""
        wanted, chosen = set(terms(claim)), list[Sentence]()
        while premise and len(chosen) < _MOST_CITED:
            best = max(premise, key=lambda quote: self._weight(wanted & self._terms[quote]))
            if chosen and len(wanted & self._terms[best]) < 2:
                break
            chosen.append(best)
            wanted -= self._terms[best]
        return chosen

    def resembling(self, claim: str) -> list[Sentence]:
        """The few sentences that hold most of a claim's words, if any do. They may say the opposite."""
        found = self.bearing_on(claim, self.quotes)
        return found if self.share_held(claim, found) >= _MOST_OF_IT else []

    def is_near(self, claim: str, premise: Sequence[Sentence]) -> bool:
        """In words or in meaning. Given less, a model goes by what it believes and not by the premise."""
        if self.share_held(claim, premise) >= _LEAST_SHARE:
            return True
        return max(self._cosines(claim, premise), default=0) >= _LEAST_COSINE

    def share_held(self, claim: str, premise: Sequence[Sentence]) -> float:
        wanted = set(terms(claim))
        return len(wanted & set().union(*(self._terms[quote] for quote in premise))) / (len(wanted) or 1)

    def _likeness(self, claim: str) -> dict[int, float]:
        """The cosine to a claim of each sentence on its shortlist."""
        rows = self._ranked(set(terms(claim)), range(len(self.quotes)))[:_SHORTLIST]
        return dict(zip(rows, self._cosines(claim, [self.quotes[n] for n in rows]), strict=True))

    def _cosines(self, claim: str, quotes: Sequence[Sentence]) -> list[float]:
        if not (self._vectors and quotes):
            return [0.0] * len(quotes)
        vectors = self._vectors([claim, *(quote.as_read for quote in quotes)])
        return [float(cosine) for cosine in vectors[1:] @ vectors[0]]

    def _runs_from(self, first: int, chars: int) -> Iterator[list[int]]:
        """Ever longer ones, each with what its first sentence leans on."""
        run = [*self._leant_on(first), first]
        yield run
        while run[-1] + 1 < len(self.quotes) and self._adjoins(run[-1]):
            if self._chars(run := [*run, run[-1] + 1]) > chars:
                return
            yield run

    def _leant_on(self, n: int) -> list[int]:
        """The sentence that gives a pronoun its subject, or an item of a list its lead-in."""
        if _ITEM.match(self.quotes[n].text):
            for first in range(n - 1, max(-1, n - _LONGEST_LIST), -1):
                if not self._adjoins(first):
                    break
                if not _ITEM.match(self.quotes[first].text):
                    return [first]
        return [n - 1] if n and self.quotes[n].leans_back and self._adjoins(n - 1) else []

    def _adjoins(self, first: int) -> bool:
        one, other = self.quotes[first], self.quotes[first + 1]
        if one.book_id != other.book_id:
            return False
        return other.start - one.end <= 2 if one.page == other.page else other.page == one.page + 1

    def _chars(self, rows: Iterable[int]) -> int:
        return sum(len(self.quotes[n].as_read) for n in rows)

    def _ranked(self, wanted: set[str], rows: Sequence[int]) -> list[int]:
        return sorted(rows, key=lambda n: -self._weight(wanted & self._terms[self.quotes[n]]))

    def _weight(self, held: set[str]) -> float:
        """A term that no source has weighs as much as the rarest."""
        return math.fsum(math.log(1 + len(self.quotes) / (self._counts[term] or 1)) for term in held)


def joined(premise: Sequence[Sentence]) -> str:
    return one_line(" ".join(quote.as_read for quote in premise))
