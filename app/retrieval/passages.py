"""Rank whole passages for a decoder to read. Nothing is refused here: a caller judges by the scores."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from app.index.book_index import BookIndex
from app.index.embedders import Embedder
from app.library.kinds import ENGLISH
from app.retrieval.evidence import Reranker, Scored, extracted, overlap
from app.retrieval.extraction import Extractor
from app.retrieval.recall import Scores, first_scores

# In the reranker's logits.
_FIRST_OPINION_WEIGHT = 4.0
_OVERLAP_WEIGHT = 2.0
_STRONG_RELEVANCE = 6.0

_RERANKED_AT_A_TIME = 4


@dataclass(frozen=True)
class Hit:
    row: int
    score: float
    relevance: float | None
    """The reranker's logit. None for a book in a language that it does not know."""
    similarity: float | None
    """None until the book has vectors."""


class PassageSearch:
    def __init__(self, embedder: Embedder, reranker: Reranker, extractor: Extractor | None = None) -> None:
        self._embedder = embedder
        self._reranker = reranker
        self._extractor = extractor

    def hits(
        self,
        index: BookIndex,
        query: str,
        rows: Sequence[int],
        count: int,
        text_of: Callable[[int], str],
        *,
        one_will_do: bool = False,
    ) -> list[Hit]:
        """The best `count` of `rows`, which rise, best first. `text_of` gives what the reranker reads.

        If `one_will_do`, there are fewer once the best is clear, since reranking is most of a search's work.
        """
        if not rows:
            return []
        span = range(rows[0], rows[-1] + 1)
        alike = index.similarities(query, self._embedder)
        first = first_scores(
            index, query, None if alike is None else alike[span.start : span.stop], span, None
        )
        first = first[np.array(rows) - span.start]
        best = np.argsort(-first, kind="stable")[:count]
        recalled, scores = [rows[n] for n in best], _FIRST_OPINION_WEIGHT * first[best]
        relevance = None
        if index.language == ENGLISH:
            relevance = np.empty(0, np.float32)
            step = _RERANKED_AT_A_TIME if one_will_do else count
            while unread := recalled[len(relevance) : len(relevance) + step]:
                relevance = np.append(relevance, self._reranker.score(query, [*map(text_of, unread)]))
                if _is_settled(scores, relevance):
                    break
            scores = scores[: len(relevance)] + relevance
        return [
            Hit(
                recalled[n],
                float(scores[n]),
                None if relevance is None else float(relevance[n]),
                None if alike is None else float(alike[recalled[n]]),
            )
            for n in np.argsort(-scores, kind="stable")
        ]

    def plain_answer(self, index: BookIndex, query: str, hits: Sequence[Hit], pages: range) -> Scored | None:
        """The sentence and the words that the extractor thinks likeliest to answer outright."""
        if self._extractor is None or index.language != ENGLISH:
            return None
        passages = [(hit.row, hit.score) for hit in hits]
        ranked = extracted(self._extractor, index, query, query, passages, pages, None)
        return ranked[0] if ranked else None

    def sentence_scores(self, index: BookIndex, query: str, sentences: Sequence[str]) -> list[float]:
        if not sentences:
            return []
        scores = _OVERLAP_WEIGHT * np.array([overlap(query, sentence) for sentence in sentences])
        if index.language == ENGLISH:
            scores += self._reranker.score(query, sentences)
        elif index.embedder:
            vectors = index.embedder.embed([query, *sentences])
            scores += _FIRST_OPINION_WEIGHT * vectors[1:] @ vectors[0]
        return [float(score) for score in scores]


def _is_settled(first: Scores, relevance: Scores) -> bool:
    """Whether a passage that was read is relevant, and so far ahead that no other is likely to pass it.

    `first` is the first opinion of every passage, best first, and `relevance` is of those that were read.
    """
    read, unread = np.split(first, [len(relevance)])
    lead = (read + relevance).max() - unread.max(initial=-np.inf)
    return bool(relevance.max() > 0 and lead >= _STRONG_RELEVANCE)
