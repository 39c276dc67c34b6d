"""Rank a book's passages: recall by keywords and dense vectors, then rerank with a cross-encoder."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Protocol

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from app.index.book_index import BookIndex
from app.index.embedders import Embedder
from app.index.words import overlap
from app.library.kinds import ENGLISH
from app.retrieval.extraction import Extractor

Scores = NDArray[np.float32]

# A question's words are often spread around its answer: a story names its people once in a while, and a
# textbook its topic. Each is (how many passages away a term still counts, the weight).
_REACHES = ((0, 1.0), (1, 0.5), (4, 1.0))
_MEANING_WEIGHT = 1.2
_TOPIC_REACH = 5

_FOREIGN_KEYWORD_WEIGHT = 0.05
_FOREIGN_SHARE = 0.2
_SAMPLED_PAGES = 8
_LAST_LATIN = "\u024f"

# In the reranker's logits.
_RECALL_WEIGHT = 4.0
_OVERLAP_WEIGHT = 2.0
_CLEAR_LEAD = 6.0

_RERANKED_AT_A_TIME = 4


class Reranker(Protocol):
    def score(self, query: str, texts: Sequence[str]) -> Scores: ...


@dataclass(frozen=True)
class Hit:
    row: int
    score: float
    relevance: float | None
    """The reranker's logit. None for a book in a language that it does not know."""
    similarity: float | None
    """The cosine to the query. None until the book has vectors."""


@dataclass(frozen=True)
class PassageSearch:
    """The search models. Nothing is refused here: a caller judges by the scores."""

    embedder: Embedder
    reranker: Reranker
    extractor: Extractor | None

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
        alike = index.similarities(query, self.embedder)
        recall = _recall_scores(index, query, alike, slice(rows[0], rows[-1] + 1))[np.array(rows) - rows[0]]
        best = np.argsort(-recall, kind="stable")[:count]
        recalled, scores = [rows[n] for n in best], _RECALL_WEIGHT * recall[best]
        relevance = None
        if index.language == ENGLISH:
            relevance = np.empty(0, np.float32)
            step = _RERANKED_AT_A_TIME if one_will_do else count
            while unread := recalled[len(relevance) : len(relevance) + step]:
                relevance = np.append(relevance, self.reranker.score(query, [*map(text_of, unread)]))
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

    def sentence_scores(self, index: BookIndex, query: str, sentences: Sequence[str]) -> list[float]:
        if not sentences:
            return []
        scores = _OVERLAP_WEIGHT * np.array([overlap(query, sentence) for sentence in sentences])
        if index.language == ENGLISH:
            scores += self.reranker.score(query, sentences)
        elif index.embedder:
            vectors = index.embedder.embed([query, *sentences])
            scores += _RECALL_WEIGHT * vectors[1:] @ vectors[0]
        return [float(score) for score in scores]


def _recall_scores(index: BookIndex, query: str, similarities: Scores | None, rows: slice) -> Scores:
    """One score for each of `rows`, of about 4 at best. Zero or less is no sign of relevance at all."""
    by_term = index.lexical.scores_by_term(query)[:, rows]  # [terms, rows]
    scores = np.zeros(by_term.shape[1], dtype=np.float32)
    for reach, weight in _REACHES:
        keywords = _windows(by_term, reach).max(axis=-1).sum(axis=0)
        scores += weight * keywords / (keywords.max() or 1)
    if similarities is not None:
        own = similarities[rows]
        scores *= _keyword_weight(index, query)
        scores += _MEANING_WEIGHT * own + _windows(own, _TOPIC_REACH).mean(axis=-1)
    return scores


def _keyword_weight(index: BookIndex, query: str) -> float:
    """An English question shares words only with a Japanese book's stray English, which seldom answers."""
    if index.embedder is None or not query.isascii():
        return 1.0
    sample = "".join(page.text for page in index.pages[:: 1 + len(index.pages) // _SAMPLED_PAGES])
    letters = [character for character in sample if character.isalpha()]
    foreign = sum(letter > _LAST_LATIN for letter in letters) > _FOREIGN_SHARE * len(letters)
    return _FOREIGN_KEYWORD_WEIGHT if foreign else 1.0


def _windows(scores: Scores, reach: int) -> Scores:
    """[..., passages] to [..., passages, the passage and `reach` on each side]."""
    padding = [(0, 0)] * (scores.ndim - 1) + [(reach, reach)]
    return sliding_window_view(np.pad(scores, padding), 2 * reach + 1, axis=-1)


def _is_settled(recall: Scores, relevance: Scores) -> bool:
    """Whether a reranked passage is relevant, and so far ahead that no other is likely to pass it.

    `recall` scores every passage, best first, and `relevance` those that have been reranked.
    """
    read, unread = np.split(recall, [len(relevance)])
    lead = (read + relevance).max() - unread.max(initial=-np.inf)
    return bool(relevance.max() > 0 and lead >= _CLEAR_LEAD)
