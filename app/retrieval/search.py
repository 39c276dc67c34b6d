"""Rank a book's passages: recall by keywords and dense vectors, then rerank with a cross-encoder."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple, Protocol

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


class Depth(NamedTuple):
    """How much work a query gets."""

    recalled: int
    """The passages that keywords and vectors choose."""
    reranked: int
    """How many of the likeliest passages, and then sentences, the reranker reads at least."""


QUESTION = Depth(16, 8)
SUB_QUERY = Depth(5, 3)
SURVEY = Depth(32, 16)
# Each option is searched for with the stem, which the reranker heeds far more than the option's few words.
STEM = Depth(16, 4)
OPTION = Depth(5, 0)


@dataclass(frozen=True)
class Query:
    words: str
    rows: Sequence[int]
    """The passages to look among. They rise."""
    depth: Depth = QUESTION
    extracts: bool = False
    """Whether a few words of one sentence may answer it."""
    one_will_do: bool = False
    """Whether the answer is expected in a single passage."""


@dataclass(frozen=True)
class Hit:
    row: int
    score: float
    relevance: float | None
    """The reranker's logit, or an estimate of it. None if the reranker had no part in the search."""
    similarity: float | None
    """The cosine to the query. None until the book has vectors."""


@dataclass(frozen=True)
class PassageSearch:
    """The search models. Nothing is refused here: a caller judges by the scores."""

    embedder: Embedder
    reranker: Reranker
    extractor: Extractor | None

    def hits(
        self, index: BookIndex, query: str, rows: Sequence[int], count: int, text_of: Callable[[int], str]
    ) -> list[Hit]:
        """The best `count` of `rows`, all of them reranked, best first."""
        return self.hits_for_each(index, [Query(query, rows, Depth(count, count))], text_of)[0]

    def hits_for_each(
        self, index: BookIndex, queries: Sequence[Query], text_of: Callable[[int], str]
    ) -> list[list[Hit]]:
        """Each query's hits, best first. `text_of` gives what the reranker reads of a row."""
        similarities = index.similarities([query.words for query in queries], self.embedder)
        return [
            self._hits(index, query, alike, text_of) if query.rows else []
            for query, alike in zip(queries, similarities, strict=True)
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

    def _hits(
        self, index: BookIndex, query: Query, alike: Scores | None, text_of: Callable[[int], str]
    ) -> list[Hit]:
        rows = np.array(query.rows)
        recall = _recall_scores(index, query.words, alike, slice(rows[0], rows[-1] + 1))[rows - rows[0]]
        best = np.argsort(-recall, kind="stable")[: query.depth.recalled]
        recalled, scores = rows[best].tolist(), _RECALL_WEIGHT * recall[best]
        relevance = None
        if index.language == ENGLISH and query.depth.reranked:
            relevance = self._relevance(query, recalled, scores, text_of)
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

    def _relevance(
        self, query: Query, recalled: Sequence[int], recall: Scores, text_of: Callable[[int], str]
    ) -> Scores:
        """Reranking is most of a search's work, so it goes on only while it has found nothing relevant.

        A passage that it does not reach is taken to be as relevant as the mean of those that it did, so it
        never comes first. If one will do, such passages are left out.
        """
        relevance = np.empty(0, np.float32)
        step = _RERANKED_AT_A_TIME if query.one_will_do else query.depth.reranked
        while unread := recalled[len(relevance) : len(relevance) + step]:
            relevance = np.append(relevance, self.reranker.score(query.words, [*map(text_of, unread)]))
            if relevance.max() > 0 and (not query.one_will_do or _has_clear_lead(recall, relevance)):
                break
            step = _RERANKED_AT_A_TIME
        if query.one_will_do:
            return relevance
        return np.pad(relevance, (0, len(recalled) - len(relevance)), mode="mean")


def _recall_scores(index: BookIndex, query: str, similarities: Scores | None, rows: slice) -> Scores:
    """One score for each of `rows`, of about 4 at best. Zero or less is no sign of relevance at all."""
    by_term = index.lexical.scores_by_term(query)[:, rows]  # [terms, rows]
    scores = np.zeros(by_term.shape[1], dtype=np.float32)
    for reach, weight in _REACHES:
        keywords = _best_within(by_term, reach).sum(axis=0)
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


def _best_within(scores: Scores, reach: int) -> Scores:
    """For [terms, passages], the best score so near to each passage. None is negative."""
    best = scores.copy()
    for step in range(1, reach + 1):
        np.maximum(best[:, step:], scores[:, :-step], out=best[:, step:])
        np.maximum(best[:, :-step], scores[:, step:], out=best[:, :-step])
    return best


def _windows(scores: Scores, reach: int) -> Scores:
    """[passages] to [passages, the passage and `reach` on each side]."""
    return sliding_window_view(np.pad(scores, reach), 2 * reach + 1)


def _has_clear_lead(recall: Scores, relevance: Scores) -> bool:
    """Whether a reranked passage is so far ahead that no other is likely to pass it.

    `recall` scores every passage, best first, and `relevance` those that have been reranked.
    """
    read, unread = np.split(recall, [len(relevance)])
    lead = (read + relevance).max() - unread.max(initial=-np.inf)
    return bool(lead >= _CLEAR_LEAD)
