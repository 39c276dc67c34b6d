"""A first opinion of every passage, from keywords and dense vectors, cheap enough for a whole book."""

from dataclasses import dataclass

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from app.index.book_index import BookIndex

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

_SUBJECT_WEIGHT = 0.25
_STAYING_BONUS = 0.5
_STAYING_PASSAGES = 4.0


@dataclass(frozen=True)
class Thread:
    """What a follow-up leans on."""

    restated: str
    """The follow-up, made to stand alone."""
    subject: str
    """The last question that stood on its own."""
    said: str
    """The last answer, unless that is what is wanted again."""
    page: int | None = None
    start: int = 0
    """With `page`, where that answer's best quote began."""


def first_scores(
    index: BookIndex, query: str, similarities: Scores | None, rows: range, thread: Thread | None
) -> Scores:
    """One score for each of `rows`, of about 4 at best. Zero or less is no sign of relevance at all."""
    by_term = index.lexical.scores_by_term(query)
    if thread:
        borrowed = index.lexical.scores_by_term(f"{thread.subject} {thread.said}")
        by_term = np.concatenate([by_term, _SUBJECT_WEIGHT * borrowed])
    by_term = by_term[:, rows.start : rows.stop]

    scores = np.zeros(len(rows), dtype=np.float32)
    for reach, weight in _REACHES:
        keywords = _windows(by_term, reach).max(axis=-1).sum(axis=0)
        scores += weight * keywords / (keywords.max() or 1)
    if similarities is not None:
        scores *= keyword_trust(index, query)
        scores += _MEANING_WEIGHT * similarities + _windows(similarities, _TOPIC_REACH).mean(axis=-1)
    if thread and (last := _row_of(index, thread)) is not None:
        scores += _STAYING_BONUS * np.exp(-np.abs(np.array(rows) - last) / _STAYING_PASSAGES)
    return scores


def keyword_trust(index: BookIndex, query: str) -> float:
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


def _row_of(index: BookIndex, thread: Thread) -> int | None:
    on_page = index.rows(range(thread.page, thread.page + 1)) if thread.page else ()
    return next((row for row in on_page if thread.start < index.passages[row].end_offset), None)
