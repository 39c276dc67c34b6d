"""Which of many books a question is likeliest to be about. It runs no model, and loads no book's text."""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from app.books.shelf import Shelf
from app.index.lexical import rarity_among
from app.index.words import terms
from app.library.tables import Book


def likeliest_books(shelf: Shelf, books: Sequence[Book], query: str) -> list[Book]:
    """Those that share a term with the query, in the order of their best passages.

    A book's own scores weigh a term by its rarity in that book. Here it weighs the same in all of them.
    """
    wanted, holding, passages, found = list(dict.fromkeys(terms(query))), Counter[str](), 0, []
    for book in books if wanted else ():
        lexical = shelf.lexical(book)
        by_term = lexical.scores_by_term(query)  # [terms, passages]
        if (rows := np.flatnonzero(by_term.any(axis=0))).size:
            found.append((book, by_term[:, rows] / [[lexical.rarity(term)] for term in wanted]))
        holding.update(dict(zip(wanted, np.count_nonzero(by_term, axis=1).tolist(), strict=True)))
        passages += by_term.shape[1]
    rarities = np.array([rarity_among(passages, holding[term]) for term in wanted])
    return [book for book, _ in sorted(found, key=lambda each: -(rarities @ each[1]).max())]
