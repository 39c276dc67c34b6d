"""Where each word of each book stands, kept in the database.

The databases' own full-text indexes are not used: they cut and rank words each in their own way, neither cuts
Chinese or Thai, and SQLite's keeps the words of what has been erased.
"""

from collections import Counter, defaultdict
from collections.abc import Collection, Sequence
from contextlib import suppress
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray
from sqlalchemy.exc import IntegrityError
from sqlmodel import col, delete, insert, select

from app.db import Database
from app.errors import NotFoundError
from app.library.service import Library
from app.library.tables import Book
from app.search.query import Phrase
from app.search.tables import IndexedBook, Posting
from app.search.text import Word, fold, words_in

VERSION = "words-1"
"""Change it with `fold` or `words_in`, and every book is indexed again."""

Numbers = NDArray[np.int32]
_STORED = np.dtype("<i4")
_NOWHERE: Numbers = np.empty(0, _STORED)


@dataclass(frozen=True)
class BookWords:
    """As much of a book's index as one search needs."""

    book: Book
    page_starts: Numbers
    listing_pages: Numbers
    positions: dict[str, dict[str, Numbers]] = field(default_factory=dict)
    """By stem, and then by word."""

    def counts(self, phrase: Phrase) -> NDArray[np.intp]:
        """[pages]: how often it begins on each."""
        starts, *following = (self._positions(word, phrase.exact) for word in phrase.words)
        for offset, positions in enumerate(following, start=1):
            starts = starts[np.isin(starts + offset, positions, kind="table")]
        return np.diff(np.searchsorted(np.sort(starts), self.page_starts))

    def _positions(self, word: Word, exact: bool) -> Numbers:
        forms = self.positions.get(word.stem, {})
        return forms.get(word.text, _NOWHERE) if exact else np.concatenate([_NOWHERE, *forms.values()])


class WordIndex:
    def __init__(self, database: Database, library: Library) -> None:
        self._database = database
        self._library = library

    def look_up(self, books: Sequence[Book], stems: Collection[str]) -> list[BookWords]:
        """A book that the worker has yet to index, or whose text has changed since, is indexed first."""
        indexed = self._indexed(books)
        if stale := [b for b in books if b.id not in indexed or indexed[b.id].recipe != _recipe(b)]:
            for book in stale:
                with suppress(NotFoundError):  # It was deleted just now.
                    self.update(book.id)
            indexed = self._indexed(books)
        found = {
            book.id: BookWords(book, _numbers(its.page_starts), _numbers(its.listing_pages))
            for book in books
            if (its := indexed.get(book.id))
        }
        query = select(Posting.book_id, Posting.stem, Posting.word, Posting.positions)
        query = query.where(col(Posting.book_id).in_(found), col(Posting.stem).in_(stems))
        with self._database.session() as session:
            for book_id, stem, word, positions in session.exec(query):
                found[book_id].positions.setdefault(stem, {})[word] = _numbers(positions)
        return list(found.values())

    def update(self, book_id: str) -> None:
        """Index a book, unless its index is of the text that it has."""
        # Named before the text is read, so that a reading that comes between leaves the index stale.
        recipe = _recipe(book := self._library.book(book_id))
        if any(each.recipe == recipe for each in self._indexed([book]).values()):
            return
        pages, page_starts, positions = self._library.pages(book_id), [0], defaultdict[Word, list[int]](list)
        for page in pages:
            words = list(words_in(fold(page.text)))
            for position, word in enumerate(words, start=page_starts[-1]):
                positions[word].append(position)
            page_starts.append(page_starts[-1] + len(words))
        listed_chars = Counter[int]()
        for passage in self._library.passages(book_id):
            listed_chars[passage.page] += passage.listing * (passage.end_offset - passage.start_offset)
        listings = [page.page - 1 for page in pages if 2 * listed_chars[page.page] > len(page.text)]
        postings = [
            {"book_id": book_id, "stem": word.stem, "word": word.text, "positions": _packed(its)}
            for word, its in positions.items()
        ]
        whole = IndexedBook(
            book_id=book_id, recipe=recipe, page_starts=_packed(page_starts), listing_pages=_packed(listings)
        )
        # The only constraint that can fail is that the book is still there.
        with suppress(IntegrityError), self._database.session(exclusive=f"words {book_id}") as session:
            session.merge(whole)
            session.exec(delete(Posting).where(col(Posting.book_id) == book_id))
            if postings:
                session.connection().execute(insert(Posting), postings)

    def _indexed(self, books: Sequence[Book]) -> dict[str, IndexedBook]:
        query = select(IndexedBook).where(col(IndexedBook.book_id).in_([book.id for book in books]))
        with self._database.session() as session:
            return {each.book_id: each for each in session.exec(query)}


def _recipe(book: Book) -> str:
    return f"{book.text_key}-{VERSION}"


def _packed(numbers: Sequence[int]) -> bytes:
    return np.array(numbers, _STORED).tobytes()


def _numbers(packed: bytes) -> Numbers:
    return np.frombuffer(packed, _STORED)
