"""Keyword search over many books, as if they were one. It runs no model, and loads no book's text."""

from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from app.books.keys import NO_KEYS, ClosedKeys
from app.books.shelf import Shelf
from app.index.book_index import Sentence
from app.index.lexical import rarity_among
from app.index.words import overlap, terms
from app.library import text
from app.library.service import Library
from app.library.tables import Book
from app.tutor.schemas import Citation

# Contents and index pages match everything, and are dropped once their rows have been read.
_SPARE = 3


@dataclass(frozen=True)
class Match:
    book: Book
    row: int
    score: float


def matches(shelf: Shelf, books: Sequence[Book], query: str, each: int) -> list[Match]:
    """Up to `each` passages from every book, best first.

    A book's own scores weigh a term by its rarity in that book. Here it weighs the same in all of them.
    """
    wanted, holding, passages, found = list(dict.fromkeys(terms(query))), Counter[str](), 0, []
    for book in books if wanted else ():
        lexical = shelf.lexical(book)
        by_term = lexical.scores_by_term(query)  # [terms, passages]
        rows = np.flatnonzero(by_term.any(axis=0))
        found.append((book, rows, by_term[:, rows] / [[lexical.rarity(term)] for term in wanted]))
        holding.update(dict(zip(wanted, np.count_nonzero(by_term, axis=1).tolist(), strict=True)))
        passages += by_term.shape[1]
    rarities = np.array([rarity_among(passages, holding[term]) for term in wanted])
    best = []
    for book, rows, counts in found:
        scores = rarities @ counts
        best += [
            Match(book, int(rows[n]), float(scores[n])) for n in np.argsort(-scores, kind="stable")[:each]
        ]
    return sorted(best, key=lambda match: -match.score)


def search(
    shelf: Shelf,
    library: Library,
    books: Sequence[Book],
    query: str,
    limit: int,
    unquoted: Collection[str],
    keys: Mapping[str, ClosedKeys],
) -> list[Citation]:
    """The best sentence of each passage, one to a page.

    Only the page is given for the books in `unquoted`, and where it could give away one of the book's `keys`.
    """
    found: dict[tuple[str, int], Citation] = {}
    for match in matches(shelf, books, query, _SPARE * limit):
        if len(found) == limit:
            break
        if (held := library.passage(match.book.id, match.row)) is None or held[0].listing:
            continue
        passage, page = held
        start, end = passage.start_offset, passage.end_offset
        spans = [span for span in text.sentences(page.text, (start, end)) if start <= span[0] < end]
        span = max(spans, key=lambda span: overlap(query, page.text[slice(*span)]), default=(0, 0))
        quote = Sentence.of(page, *span)
        if match.book.id in unquoted or keys.get(match.book.id, NO_KEYS).hides_hit(quote, query):
            quote = Sentence(page.page, 0, 0, page.label, "")
        named = {"book_id": match.book.id, "book_title": match.book.title}
        found.setdefault((match.book.id, page.page), Citation.of(quote).model_copy(update=named))
    return list(found.values())
