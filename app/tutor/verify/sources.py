"""Nominate, by the words that they share with a claim, the sentences that may bear it out."""

import math
from collections import Counter
from collections.abc import Collection, Sequence

from app.index.book_index import Sentence
from app.index.words import terms

_NOMINATED = 2
_MOST_JOINED = 4
_MOST_OF_IT = 0.6


class Sources:
    """The sentences that a decoder was shown, in the book's order."""

    def __init__(self, quotes: Collection[Sentence]) -> None:
        self.quotes = sorted(set(quotes), key=lambda quote: (quote.book_id, quote))
        self._terms = {quote: set(terms(quote.as_read)) for quote in self.quotes}
        self._counts = Counter(term for own in self._terms.values() for term in own)

    def premises(self, claim: str) -> list[list[Sentence]]:
        """The likeliest sentences alone, then with their neighbours, then the few that hold most together."""
        wanted = set(terms(claim))
        ranked = self._ranked(wanted, range(len(self.quotes)))
        best = [n for n in ranked[:_NOMINATED] if wanted & self._terms[self.quotes[n]]]
        if not best:
            return []
        runs = [
            best[:1],
            *(self._around(n) for n in best),
            sorted({*self._around(best[0], 0), *self._cover(wanted)}),
        ]
        return [[self.quotes[n] for n in run] for run in dict.fromkeys(map(tuple, runs))]

    def bearing_on(self, claim: str, premise: Sequence[Sentence]) -> list[Sentence]:
        """The sentences of a premise that each add something to a claim's support, the most first."""
        return [self.quotes[n] for n in self._cover(set(terms(claim)), premise)]

    def resembling(self, claim: str) -> list[Sentence]:
        """The few sentences that hold most of a claim's words, if any do. They may say the opposite."""
        found = self.bearing_on(claim, self.quotes) if self.quotes else []
        return found if found and self.share_held(claim, found) >= _MOST_OF_IT else []

    def share_held(self, claim: str, premise: Sequence[Sentence]) -> float:
        wanted = set(terms(claim))
        return len(wanted & set().union(*(self._terms[quote] for quote in premise))) / len(wanted)

    def _cover(self, wanted: set[str], among: Sequence[Sentence] = ()) -> list[int]:
        allowed = set(among)
        rows = [n for n, quote in enumerate(self.quotes) if not among or quote in allowed]
        chosen: list[int] = []
        while len(chosen) < _MOST_JOINED:
            best = self._ranked(wanted, rows)[0]
            if len(wanted & self._terms[self.quotes[best]]) < (2 if chosen and among else 1):
                break
            chosen.append(best)
            wanted = wanted - self._terms[self.quotes[best]]
        return chosen

    def _ranked(self, wanted: set[str], rows: Sequence[int]) -> list[int]:
        return sorted(rows, key=lambda n: -self._weight(wanted & self._terms[self.quotes[n]]))

    def _around(self, n: int, after: int = 1) -> list[int]:
        def adjoins(first: int) -> bool:
            one, other = self.quotes[first], self.quotes[first + 1]
            if one.book_id != other.book_id:
                return False
            return other.start - one.end <= 2 if one.page == other.page else other.page == one.page + 1

        before = n > 0 and adjoins(n - 1)
        return list(range(n - before, n + 1 + (after and n + 1 < len(self.quotes) and adjoins(n))))

    def _weight(self, held: set[str]) -> float:
        return math.fsum(math.log(1 + len(self.quotes) / self._counts[term]) for term in held)
