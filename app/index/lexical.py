"""BM25 over a book's passages."""

import math
from collections.abc import Collection, Sequence
from pathlib import Path

import bm25s
import numpy as np
from numpy.typing import NDArray

from app.index.words import terms

VERSION = "bm25-3"
"""Change it with `terms`, and stored indexes are rebuilt."""

# The library cannot index a corpus in which no passage has a term. No query can spell this one.
_NO_TERMS = [" "]


class LexicalIndex:
    def __init__(self, bm25: bm25s.BM25, weights: NDArray[np.float32] | None = None) -> None:
        self._bm25 = bm25
        self._weights = np.ones(bm25.scores["num_docs"], dtype=np.float32) if weights is None else weights

    @classmethod
    def build(cls, texts: Sequence[str]) -> "LexicalIndex":
        bm25 = bm25s.BM25()
        bm25.index([terms(text) or _NO_TERMS for text in texts], show_progress=False)
        return cls(bm25)

    @classmethod
    def load(cls, folder: Path) -> "LexicalIndex":
        return cls(bm25s.BM25.load(folder, show_progress=False))

    def save(self, folder: Path) -> None:
        self._bm25.save(folder, show_progress=False)

    def weighted(self, weights: NDArray[np.float32]) -> "LexicalIndex":
        """The same index, with each passage's scores multiplied by its weight."""
        return LexicalIndex(self._bm25, weights)

    def scores(self, query: str) -> NDArray[np.float32]:
        """One score for each passage, zero where it shares no term with the query."""
        scores: NDArray[np.float32] = self._bm25.get_scores_from_ids(self._bm25.get_tokens_ids(terms(query)))
        return scores * self._weights

    def scores_by_term(self, query: str) -> NDArray[np.float32]:
        """[the query's distinct terms, passages]. A term that the book lacks has a row of zeros."""
        ids = self._bm25.get_tokens_ids
        rows = [self._bm25.get_scores_from_ids(ids([term])) for term in dict.fromkeys(terms(query))]
        return np.array(rows, dtype=np.float32).reshape(len(rows), len(self._weights)) * self._weights

    @property
    def vocabulary(self) -> Collection[str]:
        known: Collection[str] = self._bm25.vocab_dict.keys()
        return known

    def rarity(self, term: str) -> float:
        """The inverse document frequency of a term, as `terms` gives them."""
        matrix, ids = self._bm25.scores, self._bm25.get_tokens_ids([term])
        passages_with = int(matrix["indptr"][ids[0] + 1] - matrix["indptr"][ids[0]]) if ids else 0
        return rarity_among(matrix["num_docs"], passages_with)

    def share_present(self, query: str, present: Collection[str]) -> float:
        """The share of the query's terms that are `present`, where a rare term counts for more."""
        rarities = {term: self.rarity(term) for term in terms(query)}
        return sum(r for term, r in rarities.items() if term in present) / (sum(rarities.values()) or 1)


def rarity_among(passages: int, passages_with: int) -> float:
    return math.log(1 + (passages - passages_with + 0.5) / (passages_with + 0.5))
