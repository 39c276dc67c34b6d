"""A part of a book as one adapter's vectors, and the text that goes between them."""

import math
from bisect import bisect_right
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from app.books.contents import Entry
from app.books.key_sentences import leading_words
from app.books.shelf import LoadedBook
from app.books.spans import Span
from app.decoders.protocol import Prefix
from app.index.book_index import Sentence
from app.library.arrays import PagedVectors
from app.tutor.prompts import FRAME, SKELETON_HEADING, SKELETON_PAGE, opening
from models.messages import Vectors
from models.refrag.adapter import Adapter

# Beside the vectors. A textbook's smallest headings would add half as much again, and are mostly
# "Summary" and "Exercises".
_SKELETON_SHARE = 0.25
_LEAST_HEADING_ROOM = 256
_MARK_TOKENS = 3  # about what a page number takes, or what goes around a title

Filling = Callable[[range], str | Vectors]
"""What stands for some rows of vectors."""


class Insert(NamedTuple):
    rows: range
    """The rows that the text replaces. If there are none, it goes before their start."""
    text: str


@dataclass(frozen=True)
class Compressed:
    book: LoadedBook
    span: Span
    adapter: Adapter
    paired: bool = False
    """Whether neighbouring vectors are averaged, for a book that would not fit otherwise."""

    @property
    def k(self) -> int:
        """Tokens per position."""
        return self.adapter.card.k * (2 if self.paired else 1)

    @property
    def rows(self) -> range:
        span, rows = self.span, self._stored.rows_of(self.span.pages)
        start = self._row_at(span.pages[0], span.start)
        stop = rows.stop if span.end is None else self._row_at(span.pages[-1], span.end)
        return range(start, min(max(stop, start + 1), rows.stop))

    def prefix(self, filling: Filling) -> Prefix:
        """The skeleton, with `filling` between its marks."""
        parts = self.parts(self.skeleton(), filling)
        return Prefix(self.book.id, opening(*parts), self.adapter.lora_file, FRAME)

    def parts(self, inserts: Iterable[Insert], filling: Filling) -> list[str | Vectors]:
        """The filling of all rows, with the inserts in their places. Inserts at one row keep their order."""
        parts: list[str | Vectors] = []
        row = self.rows.start
        for insert in sorted(inserts, key=lambda insert: insert.rows.start):
            first = max(row, insert.rows.start)
            parts += [filling(range(row, first)), insert.text]
            row = max(first, insert.rows.stop)
        return list(filter(len, [*parts, filling(range(row, self.rows.stop))]))

    def skeleton(self) -> list[Insert]:
        """Page numbers and headings."""
        marks = [
            (page.page, -1, SKELETON_PAGE.format(page.label))
            for page in self.book.pages(self.span.pages)
            if page.text
        ]
        marks += [(*entry.begins, SKELETON_HEADING.format(entry.title)) for entry in self._headed(len(marks))]
        inserts = []
        for page, offset, text in sorted(marks, key=lambda mark: mark[:2]):
            row = self._row_at(page, max(0, offset))
            inserts.append(Insert(range(row, row), text))
        return inserts

    def expansion(self, quote: Sentence, count_tokens: Callable[[str], int]) -> Insert:
        """A quote as text, in place of its vectors. A chunk that it only partly covers is kept."""
        text, rows = self.book.index.pages[quote.page - 1].text, self._rows_on(quote.page)
        first = rows[math.ceil(count_tokens(text[: quote.start].rstrip()) / self.k) :].start
        return Insert(range(first, rows[: count_tokens(text[: quote.end]) // self.k].stop), f" {quote.text} ")

    def vectors(self, rows: range) -> Vectors:
        return Vectors(self._identity(rows), self._stored.rows[rows.start : rows.stop])

    def vectors_going_round(self, rows: range) -> Vectors:
        """As many of this book's vectors as another book's rows, starting again if it has too few."""
        return Vectors(self._identity(rows), self._stored.rows[np.array(rows, int) % len(self._stored.rows)])

    def key_words(self, rows: range) -> str:
        """The most telling words of what these rows hold, in about as many tokens. They lie on one page."""
        if not rows:
            return ""
        page = bisect_right(self._stored.starts, rows.start)
        text, on_page = self.book.index.pages[page - 1].text, self._rows_on(page)
        start, end = ((row - on_page.start) * len(text) // len(on_page) for row in (rows.start, rows.stop))
        chars = len(rows) * self.book.chars_per_token
        return "".join(f" {word}" for word in leading_words(self.book.index, text[start:end], chars))

    @property
    def _stored(self) -> PagedVectors:
        stored = self.book.chunk_vectors[self.adapter.card.fingerprint]
        return stored.in_pairs if self.paired else stored

    def _headed(self, marked_pages: int) -> list[Entry]:
        """The outline's top level, and as many more as the skeleton has room for."""
        entries = [entry for entry in self.book.contents.entries if self.span.has_start_of(entry)]
        room = max(_LEAST_HEADING_ROOM, _SKELETON_SHARE * len(self.rows) - _MARK_TOKENS * marked_pages)
        for level in sorted({entry.section.level for entry in entries}, reverse=True)[:-1]:
            if sum(_MARK_TOKENS + len(e.title) / self.book.chars_per_token for e in entries) <= room:
                break
            entries = [entry for entry in entries if entry.section.level < level]
        return entries

    def _row_at(self, page: int, offset: int) -> int:
        """By proportion, which is right to a vector or two."""
        rows, chars = self._rows_on(page), len(self.book.index.pages[page - 1].text)
        return rows.start + len(rows) * offset // max(1, chars)

    def _rows_on(self, page: int) -> range:
        return self._stored.rows_of(range(page, page + 1))

    def _identity(self, rows: range) -> str:
        made_by = f"{self.adapter.card.fingerprint}{'/paired' * self.paired}"
        return f"{self.book.id}/{made_by}/{rows.start}:{rows.stop}"
