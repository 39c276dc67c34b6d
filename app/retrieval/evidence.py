"""Find the few sentences that best answer a question: recall passages, rerank them, read the best."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import Protocol

import numpy as np
from numpy.typing import NDArray

from app.index.book_index import BookIndex, Sentence
from app.index.embedders import Embedder
from app.index.words import terms
from app.library.kinds import ENGLISH
from app.retrieval.extraction import Extractor, extracts
from app.retrieval.recall import Thread, first_scores, keyword_trust
from app.retrieval.spelling import respelt

_RERANKED = 8
_READ_CLOSELY = 3
_MAX_QUOTES = 3

# These are in the reranker's logits, and were chosen with the default models.
_FIRST_OPINION_WEIGHT = 4.0
_EXTRACTOR_WEIGHT = 0.5
_OVERLAP_WEIGHT = 2.0
_SURE_ANSWER = 7.5
_MAX_SHORTFALL = 6.0
_IRRELEVANT_BELOW = -6.0
_DOUBTFUL_BELOW = 0.0
_UNSURE_BELOW = 0.0
_NO_ANSWER_BELOW = -3.5
_REPEAT_PENALTY = 4.0
_MOSTLY_KNOWN = 0.5
# The reranker and the extractor know only English. Either of these counts in any language.
_RELEVANT_OVERLAP = 0.5
_RELEVANT_SIMILARITY = 0.45


class Reranker(Protocol):
    def score(self, query: str, texts: Sequence[str]) -> NDArray[np.float32]: ...


@dataclass(frozen=True)
class Scored:
    sentence: Sentence
    own_score: float
    passage_score: float
    answer: str = ""
    """The words that answer, by the extractor. They begin in the sentence, and may run on."""

    @property
    def score(self) -> float:
        """A sentence is judged with its passage, which often holds the subject that it only refers to."""
        return self.own_score + self.passage_score


@dataclass(frozen=True)
class Selection:
    """What is shown to the learner, and what to the decoder. Both come best first."""

    quotes: list[Sentence]
    excerpts: list[str]
    answer: str = ""
    """The words of the best excerpt that answer, if they are known."""
    doubtful: bool = False
    """Whether the extractor thought it likelier that the quotes hold no answer."""


def select(index: BookIndex, ranked: Sequence[Scored], pages: range, *, wide: bool = False) -> Selection:
    """Search's own choice: its best few sentences, then the neighbours that the best is read with.

    An explanation needs `wide`: both neighbours. They mislead a small model that is asked for a fact.
    """
    if not ranked:
        return Selection([], [])
    best, around = ranked[0], index.around(ranked[0].sentence, pages)
    run = set(index.made_whole(best.sentence, pages))
    if wide or best.answer not in best.sentence.text:
        run |= {around[offset] for offset in ((-1, 1, 2) if wide else (1,)) if offset in around}
    chosen = [s.sentence for s in ranked[:_MAX_QUOTES] if s.score >= best.score - _MAX_SHORTFALL]
    excerpts = [" ".join(s.text for s in sorted(run)), *(s.text for s in chosen if s not in run)]
    doubtful = bool(best.answer) and best.own_score < _UNSURE_BELOW
    return Selection([*chosen, *sorted(run.difference(chosen))], excerpts, best.answer, doubtful)


class EvidenceFinder:
    def __init__(self, embedder: Embedder, reranker: Reranker, extractor: Extractor | None = None) -> None:
        self.embedder = embedder
        self.reranker = reranker
        self.extractor = extractor

    def rank(
        self, index: BookIndex, question: str, pages: range, thread: Thread | None = None
    ) -> list[Scored]:
        """Best first, all within `pages`. Empty when nothing there bears on the question."""
        query = thread.restated if thread else question
        if index.language == ENGLISH:
            query = respelt(query, index)
        if not (scope := index.rows(pages)):
            return []
        similarities = index.similarities(query, self.embedder)
        if similarities is not None:
            similarities = similarities[scope.start : scope.stop]
        first = first_scores(index, query, similarities, scope, thread)
        recalled = [n for n in np.argsort(-first, kind="stable")[:_RERANKED] if first[n] > 0]
        if not (recalled := recalled or list(range(len(scope)) if len(scope) <= _RERANKED else ())):
            return []
        rows, scores = [scope[n] for n in recalled], _FIRST_OPINION_WEIGHT * first[recalled]
        if index.language != ENGLISH:
            return _in_any_language(index, query, _best_passages(rows, scores))
        relevance = self.reranker.score(query, [index.text(row) for row in rows])
        passages = _best_passages(rows, scores + relevance)

        if relevance.max() < _IRRELEVANT_BELOW:
            return _in_any_language(index, query, passages)
        if self.extractor is None:
            return self._reranked(index, query, passages)
        ranked = extracted(self.extractor, index, query, question, passages, pages, thread)
        # A restated follow-up is too clumsy for the extractor's doubt to mean much.
        if ranked and not thread and _goes_unanswered(index, query, relevance.max(), ranked[0]):
            return []
        return ranked

    def _reranked(self, index: BookIndex, query: str, passages: list[tuple[int, float]]) -> list[Scored]:
        candidates = [(sentence, score) for row, score in passages for sentence in index.sentences(row)]
        own = self.reranker.score(query, [sentence.text for sentence, _ in candidates])
        own += [_OVERLAP_WEIGHT * overlap(query, sentence.text) for sentence, _ in candidates]
        return _best_first([Scored(s, float(o), its) for (s, its), o in zip(candidates, own, strict=True)])


def extracted(
    extractor: Extractor,
    index: BookIndex,
    query: str,
    question: str,
    passages: list[tuple[int, float]],
    pages: range,
    thread: Thread | None,
) -> list[Scored]:
    """Reading is the costly step, so it stops at a passage that even a sure answer could not put first."""
    said = set(terms(thread.said)) if thread else set()
    found: list[Scored] = []
    for row, score in passages:
        if any(scored.score >= score + _SURE_ANSWER for scored in found):
            break
        inside = index.sentences(row)
        around = index.around(inside[0], pages)
        run = [around[offset] for offset in range(-1, len(inside) + 1) if offset in around]
        for sentence, extract in extracts(extractor, query, run).items():
            repeats = bool(said) and said.issuperset(terms(extract.words))
            own = _EXTRACTOR_WEIGHT * extract.lead - _REPEAT_PENALTY * repeats
            own += _OVERLAP_WEIGHT * overlap(question, sentence.text)
            found.append(Scored(sentence, own, score, extract.words))
    return _best_first(found)


def _goes_unanswered(index: BookIndex, query: str, relevance: float, best: Scored) -> bool:
    """The extractor alone would refuse most questions about how or why, so it needs a second sign."""
    if telling_share(index, query, index.lexical.vocabulary) < _MOSTLY_KNOWN:
        return best.own_score < _UNSURE_BELOW
    return best.own_score < _NO_ANSWER_BELOW and relevance < _DOUBTFUL_BELOW


def _in_any_language(index: BookIndex, query: str, passages: list[tuple[int, float]]) -> list[Scored]:
    """By shared terms and, where the book has a multilingual embedder, by meaning."""
    candidates = [(sentence, score) for row, score in passages for sentence in index.sentences(row)]
    texts = [sentence.text for sentence, _ in candidates]
    shared = np.array([telling_share(index, query, terms(text)) for text in texts])
    alike = np.zeros(len(texts))
    if index.embedder:
        vectors = index.embedder.embed([query, *texts])
        alike = vectors[1:] @ vectors[0]
    if shared.max() <= _RELEVANT_OVERLAP and alike.max() < _RELEVANT_SIMILARITY:
        return []
    own = _SURE_ANSWER * (keyword_trust(index, query) * shared + alike)
    return _best_first([Scored(s, float(o), its) for (s, its), o in zip(candidates, own, strict=True)])


def _best_passages(rows: list[int], scores: NDArray[np.float32]) -> list[tuple[int, float]]:
    return [(rows[n], float(scores[n])) for n in np.argsort(-scores, kind="stable")[:_READ_CLOSELY]]


def _best_first(scored: list[Scored]) -> list[Scored]:
    """A sentence between two passages may have been read with both."""
    distinct: dict[Sentence, Scored] = {}
    for each in sorted(scored, key=lambda each: -each.score):
        distinct.setdefault(each.sentence, each)
    return list(distinct.values())


def telling_share(index: BookIndex, query: str, present: Collection[str]) -> float:
    """The share of the query's terms that are present, where a rare term counts for more."""
    rarities = {term: index.lexical.rarity(term) for term in terms(query)}
    return sum(r for term, r in rarities.items() if term in present) / (sum(rarities.values()) or 1)


def overlap(query: str, text: str) -> float:
    """The share of the query's terms that the text has too."""
    wanted = set(terms(query))
    return len(wanted.intersection(terms(text))) / (len(wanted) or 1)
