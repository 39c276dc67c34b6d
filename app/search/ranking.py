"""Rank the pages of many books, as if they were one, by BM25."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from app.index.lexical import rarity_among
from app.library.tables import Book
from app.search.query import Query
from app.search.word_index import BookWords, WordIndex

_K1, _B = 1.2, 0.4
# A table of contents or an index names everything, and explains nothing.
_LISTING_WEIGHT = 0.2


@dataclass(frozen=True)
class Ranking:
    pages: list[tuple[Book, int]]
    """The part of the ranking that was asked for, best first."""
    total: int
    query: Query
    """As the pages answer it."""
    is_loosened: bool = False


def rank(index: WordIndex, books: Sequence[Book], query: Query, part: slice) -> Ranking:
    """If no page holds all that the query requires, it is loosened."""
    found = index.look_up(books, {word.stem for phrase in query.phrases for word in phrase.words})
    if not (found := [each for each in found if each.positions]):
        return Ranking([], 0, query)
    pages, total = _best(found, query, part)
    if total:
        return Ranking(pages, total, query)
    pages, total = _best(found, loosened := query.loosened(), part)
    return Ranking(pages, total, loosened, is_loosened=total > 0)


def _best(found: Sequence[BookWords], query: Query, part: slice) -> tuple[list[tuple[Book, int]], int]:
    lengths = np.concatenate([np.diff(each.page_starts) for each in found])  # [the pages of all the books]
    first_pages = np.cumsum([0, *(len(each.page_starts) - 1 for each in found[:-1])])
    damping = _K1 * (1 - _B + _B * lengths / lengths.mean())
    scores, has_required = np.zeros(len(lengths)), np.ones(len(lengths), dtype=bool)
    for phrase in query.phrases:
        counts = np.concatenate([each.counts(phrase) for each in found])
        scores += rarity_among(len(counts), int(np.count_nonzero(counts))) * counts / (counts + damping)
        if phrase in query.required:
            has_required &= counts > 0
    for each, first_page in zip(found, first_pages, strict=True):
        scores[first_page + each.listing_pages] *= _LISTING_WEIGHT

    matching = np.flatnonzero(has_required & (scores > 0))
    best = matching[np.argsort(-scores[matching], kind="stable")[part]]
    owners = np.searchsorted(first_pages, best, side="right") - 1
    pages = [(found[n].book, int(page - first_pages[n]) + 1) for n, page in zip(owners, best, strict=True)]
    return pages, len(matching)
