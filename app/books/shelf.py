"""Keep recently used books in memory, and mend their derived files when those are found wanting."""

import math
import threading
from bisect import bisect_left
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

import numpy as np
import structlog
from cachetools import LRUCache, RRCache

from app.books.contents import Contents
from app.books.glossary import Term, terms_of
from app.books.layout import Layout
from app.books.lexicon import Lexicon
from app.books.runs import Runs
from app.books.spans import Span
from app.errors import InvalidInputError, NotFoundError
from app.index.book_index import BookIndex
from app.index.embedders import Embedders
from app.index.lexical import LexicalIndex
from app.library.arrays import PagedVectors, read_vectors
from app.library.kinds import ENGLISH
from app.library.service import Library, require_answerable
from app.library.store import FileStore
from app.library.tables import Book, Page, StageName, StageState
from app.recipes.service import Recipes

log = structlog.get_logger()

_MOST_INDEXES = 200


@dataclass(frozen=True)
class LoadedBook:
    id: str
    index: BookIndex
    page_tokens: list[int]
    chunk_vectors: dict[str, PagedVectors]
    """By adapter fingerprint. Empty until the worker has made them."""
    title: str = ""
    contents: Contents = field(default_factory=lambda: Contents([], []))
    layout: Layout = field(default_factory=lambda: Layout([], Contents([], [])))
    unread_note: str | None = None
    """Says how far OCR has got, until it has finished."""
    vectors_skipped: bool = False
    """Whether the worker has passed over its REFRAG vectors, since nothing calls for them."""

    @cached_property
    def chars_per_token(self) -> float:
        return max(1, sum(len(page.text) for page in self.index.pages)) / max(1, sum(self.page_tokens))

    @cached_property
    def runs(self) -> Runs:
        return Runs(self.layout, self.chars_per_token)

    @cached_property
    def lexicon(self) -> Lexicon:
        return Lexicon("\n".join(page.text for page in self.index.pages))

    @cached_property
    def glossary(self) -> list[Term]:
        return terms_of(self.index.pages, self.layout, self.lexicon)

    def terms_in(self, span: Span) -> list[Term]:
        first, stop = (
            bisect_left(self.glossary, page, key=lambda term: term.quote.page)
            for page in (span.pages.start, span.pages.stop)
        )
        return [term for term in self.glossary[first:stop] if span.holds(term.quote)]

    def pages(self, numbers: range) -> Sequence[Page]:
        return self.index.pages[numbers.start - 1 : numbers.stop - 1]

    @property
    def whole(self) -> Span:
        return Span(range(1, len(self.index.pages) + 1))

    def span_of_pages(self, first: int, last: int) -> Span:
        count = len(self.index.pages)
        if not first <= last <= count:
            raise InvalidInputError(
                f"Pages {first} to {last} are not a run of this book's pages, which go from 1 to {count}."
            )
        return (
            self.whole if (first, last) == (1, count) else Span.of_pages(self.index.pages[first - 1 : last])
        )

    def span_of_section(self, section_id: int) -> Span:
        try:
            return Span.of_entry(self.contents.with_id(section_id))
        except KeyError:
            raise NotFoundError(
                f"The book has no section {section_id}. Its outline lists the sections' ids."
            ) from None

    def tokens(self, span: Span) -> int:
        """Of a page that it holds only in part, that share."""
        return sum(
            math.ceil(self.page_tokens[page.page - 1] * len(span.text_of(page)) / len(page.text))
            for page in self.pages(span.pages)
            if page.text
        )


class Shelf:
    def __init__(
        self,
        library: Library,
        store: FileStore,
        recipes: Recipes,
        count_tokens: Callable[[str], int],
        embedders: Embedders,
        most_pages: float = math.inf,
    ) -> None:
        self._library = library
        self._store = store
        self._recipes = recipes
        self._count_tokens = count_tokens
        self._embedders = embedders
        # A book that is larger than all the room is held alone.
        self._held = LRUCache[str, tuple[object, LoadedBook]](
            most_pages, getsizeof=lambda held: min(len(held[1].page_tokens), most_pages)
        )
        # A search reads every book in turn, which would have the least recently used always go just too soon.
        self._indexes = RRCache[object, LexicalIndex](_MOST_INDEXES)
        self._lock = threading.Lock()

    def get(self, book_id: str) -> LoadedBook:
        """Raises unless the book exists and is answerable."""
        book = self._library.book(book_id)
        require_answerable(book)
        version = [
            self._recipes.of(StageName.TOKENS, book),
            book.title,
            book.pages_read,
            {stage.name: stage.finished_at for stage in book.stages},
            book.stage(StageName.REFRAG).state,
        ]
        with self._lock:
            held = self._held.get(book_id)
        loaded = held[1] if held and held[0] == version else self._load(book)
        with self._lock:
            self._held[book_id] = (version, loaded)
        return loaded

    def lexical(self, book: Book) -> LexicalIndex:
        """An answerable book's keyword index, which is far quicker to load than the book."""
        key = (book.id, book.stage(StageName.LEXICAL).finished_at, book.text_key)
        with self._lock:
            index = self._indexes.get(key)
        if index is None:
            folder = self._output(book, StageName.LEXICAL)
            index = LexicalIndex.load(folder) if folder else self.get(book.id).index.lexical
            with self._lock:
                self._indexes[key] = index
        return index

    def drop(self, book_id: str) -> None:
        with self._lock:
            self._held.pop(book_id, None)

    def _load(self, book: Book) -> LoadedBook:
        """Token counts and BM25 are quick to make, so the book stays answerable while they are stale."""
        pages, passages = self._library.pages(book.id), self._library.passages(book.id)
        outline = self._library.outline(book.id)
        if (latest := self._library.book(book.id)).text_key != book.text_key:
            return self._load(latest)  # It was read again just now, and these may be rows of both texts.
        counted = book.stage(StageName.TOKENS).recipe == self._recipes.of(StageName.TOKENS, book)
        tokens = [
            p.tokens if counted and p.tokens is not None else self._count_tokens(p.running_text)
            for p in pages
        ]

        if folder := self._output(book, StageName.LEXICAL):
            lexical = LexicalIndex.load(folder)
        else:
            lexical = LexicalIndex.build([passage.as_searched(pages) for passage in passages])
        dense, embedder, chunk_vectors = None, None, {}
        if folder := self._output(book, StageName.DENSE):
            dense = np.array(read_vectors(folder, len(passages)), dtype=np.float32)
            if book.language != ENGLISH:
                embedder = self._embedders.get(self._recipes.embedder_for(book))
        if folder := self._output(book, StageName.REFRAG):
            for card in (adapter.card for adapter in self._recipes.adapters):
                chunk_vectors[card.fingerprint] = PagedVectors.read(folder, card.fingerprint)
        contents = Contents(outline, pages)
        layout = Layout(pages, contents)
        index = BookIndex(
            pages, passages, lexical, dense, book.language, embedder, layout.exercise_rows(passages)
        )
        index = index.with_listings_damped()
        skipped = book.stage(StageName.REFRAG).state == StageState.SKIPPED
        return LoadedBook(
            book.id, index, tokens, chunk_vectors, book.title, contents, layout, book.unread_note, skipped
        )

    def _output(self, book: Book, name: StageName) -> Path | None:
        stage = book.stage(name)
        if stage.state != StageState.DONE or not stage.recipe or stage.recipe != self._recipes.of(name, book):
            return None
        folder = self._store.intact(book.id, name, stage.recipe)
        if folder is None:
            log.warning("rebuilding a missing or damaged index", book_id=book.id, stage=name.value)
            self._library.rebuild(book.id, name)
        return folder
