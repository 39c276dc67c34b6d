"""A part of a book, which may begin and end in the middle of a page."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field

from app.books.contents import Contents, Entry
from app.index.book_index import BookIndex, Sentence
from app.library.tables import Page


@dataclass(frozen=True)
class Span:
    pages: range
    title: str | None = None
    start: int = 0
    """An offset into the first page."""
    end: int | None = None
    """An offset into the last page. None for all of it."""
    entry: Entry | None = field(default=None, compare=False)
    """The entry of the outline that it is, if it is one."""

    @classmethod
    def of_pages(cls, run: Sequence[Page | Sentence]) -> "Span":
        first, last = run[0], run[-1]
        title = f"Page {first.label}" if first.page == last.page else f"Pages {first.label} to {last.label}"
        return cls(range(first.page, last.page + 1), title)

    @classmethod
    def of_sentence(cls, sentence: Sentence) -> "Span":
        return cls(range(sentence.page, sentence.page + 1), None, sentence.start, sentence.end)

    @classmethod
    def of_entry(cls, contents: Contents, entry: Entry) -> "Span":
        section, following = entry.section, contents.after(entry)
        shares_page = following and following.section.first_page == section.last_page
        return cls(
            range(section.first_page, section.last_page + 1),
            entry.title,
            entry.heading[0] if entry.heading else 0,
            following.heading[0] if shares_page and following and following.heading else None,
            entry,
        )

    def entries(self, contents: Contents) -> list[Entry]:
        """Those that lie wholly inside it, but for any that it is itself."""
        spans = [
            (entry, Span.of_entry(contents, entry))
            for entry in contents.entries
            if entry.section.first_page in self.pages
        ]
        return [
            e
            for e, its in spans
            if self._first <= its._first and its._last <= self._last and e.title != self.title
        ]

    @property
    def _first(self) -> tuple[int, float]:
        return self.pages[0], self.start

    @property
    def _last(self) -> tuple[int, float]:
        return self.pages[-1], math.inf if self.end is None else self.end

    def without_apparatus(self, contents: Contents) -> "Span":
        """Who speaks of the whole book does not mean its copyright page."""
        return self if self.title else Span(contents.body)

    def sentences(self, index: BookIndex) -> list[Sentence]:
        """In order. Contents, index and exercises are left out, unless there is nothing else."""
        rows = index.rows(self.pages)
        prose = [row for row in rows if not index.is_aside(row)] or rows
        on_pages = [sentence for row in prose for sentence in index.sentences(row)]
        return [sentence for sentence in on_pages if self.holds(sentence)] or on_pages

    def holds(self, sentence: Sentence) -> bool:
        """One that has a heading in it belongs to what follows the heading."""
        return self._first < (sentence.page, sentence.end) <= self._last
