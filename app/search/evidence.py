"""Find the few sentences that best answer a question: recall passages, rerank them, pick sentences."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol

import numpy as np
from numpy.typing import NDArray

from app.search.index import BookIndex, Sentence
from app.search.lexical import terms

_RECALLED = 50
_FUSION_DAMPING = 10
_RERANKED = 10
_READ_CLOSELY = 4
_MAX_QUOTES = 3

# These three are in the reranker's logits, and were chosen with the default reranker.
_KEYWORD_BONUS = 6.0
_MAX_SHORTFALL = 8.0
_IRRELEVANT_BELOW = -8.0
# The reranker knows only English. Sharing this much of the question's terms counts in any language.
_RELEVANT_OVERLAP = 0.5


class Embedder(Protocol):
    def embed(self, texts: Sequence[str]) -> NDArray[np.float32]: ...


class Reranker(Protocol):
    def score(self, query: str, texts: Sequence[str]) -> NDArray[np.float32]: ...


@dataclass(frozen=True)
class Scored:
    sentence: Sentence
    own_score: float
    passage_score: float

    @property
    def score(self) -> float:
        """A sentence is judged with its passage, which often holds the subject that it only refers to."""
        return self.own_score + self.passage_score


@dataclass(frozen=True)
class Selection:
    """What is shown to the learner, and what to the decoder. Both come best first."""

    quotes: list[Sentence]
    excerpts: list[str]


def select(index: BookIndex, ranked: Sequence[Scored], pages: range) -> Selection:
    """The reranker's own choice: its best few sentences."""
    quotes = [s.sentence for s in ranked[:_MAX_QUOTES] if s.score >= ranked[0].score - _MAX_SHORTFALL]
    if not quotes:
        return Selection([], [])
    best = index.made_whole(quotes[0], pages)
    return Selection(quotes, [" ".join(s.text for s in best), *(q.text for q in quotes if q not in best)])


class EvidenceFinder:
    def __init__(self, embedder: Embedder, reranker: Reranker) -> None:
        self._embedder = embedder
        self._reranker = reranker

    def rank(self, index: BookIndex, query: str, pages: range) -> list[Scored]:
        """Best first, all within `pages`. Empty when nothing there bears on the query."""
        keywords = index.lexical.scores(query)
        rows = self._recall(index, query, keywords, index.rows(pages))
        if not rows:
            return []
        relevance = self._reranker.score(query, [index.text(row) for row in rows])
        passage_scores = relevance + _KEYWORD_BONUS * keywords[rows] / (keywords[rows].max() or 1)

        candidates = [
            (sentence, passage_scores[n])
            for n in np.argsort(-passage_scores, kind="stable")[:_READ_CLOSELY]
            for sentence in index.sentences(rows[n])
        ]
        own_scores = self._reranker.score(query, [sentence.text for sentence, _ in candidates])
        scored = (
            Scored(s, float(own), float(its)) for (s, its), own in zip(candidates, own_scores, strict=True)
        )
        ranked = sorted(scored, key=lambda sentence: -sentence.score)

        relevant = max(relevance.max(), own_scores.max()) >= _IRRELEVANT_BELOW
        return ranked if relevant or overlap(query, ranked[0].sentence.text) > _RELEVANT_OVERLAP else []

    def _recall(self, index: BookIndex, query: str, keywords: NDArray[np.float32], rows: range) -> list[int]:
        """Reciprocal rank fusion of the keyword and the dense ranking."""
        if len(rows) <= _RERANKED:
            return list(rows)
        rankings = [keywords[rows.start : rows.stop]]
        if index.dense is not None:
            rankings.append(index.dense[rows.start : rows.stop] @ self._embedder.embed([query])[0])
        fused: defaultdict[int, float] = defaultdict(float)
        for scores in rankings:
            for rank, n in enumerate(np.argsort(-scores, kind="stable")[:_RECALLED]):
                if scores[n] > 0:
                    fused[rows[n]] += 1 / (_FUSION_DAMPING + rank)
        return sorted(fused, key=lambda row: -fused[row])[:_RERANKED]


def overlap(query: str, text: str) -> float:
    """The share of the query's terms that the text has too."""
    wanted = set(terms(query))
    return len(wanted.intersection(terms(text))) / (len(wanted) or 1)
