"""A part of a book, which may begin and end in the middle of a page."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from app.books.contents import Contents, Entry
from app.index.book_index import BookIndex, Sentence
from app.library.tables import Page, Section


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
    def of_entry(cls, entry: Entry) -> "Span":
        return replace(cls.of_section(entry.section, entry.title), entry=entry)

    @classmethod
    def of_section(cls, section: Section, title: str | None = None) -> "Span":
        return cls(range(section.first_page, section.last_page + 1), title, section.start, section.end)

    @classmethod
    def of_body(cls, contents: Contents) -> "Span":
        """Between the front matter and the back, either of which may share a page with it."""
        pages, matter = contents.body, [entry for entry in contents.entries if entry.is_apparatus]
        own = [entry for entry in contents.chapters or contents.entries if not entry.is_apparatus]
        if not own:
            return cls(pages)
        first, last = min(own, key=lambda entry: entry.begins), max(own, key=lambda entry: entry.ends)
        start = first.section.start if any(entry.ends == first.begins for entry in matter) else 0
        return cls(pages, None, start, last.section.end)

    def entries(self, contents: Contents) -> list[Entry]:
        """Those that lie wholly inside it, but for any that it is itself."""
        inside = (e for e in contents.entries if self._first <= e.begins and e.ends <= self._last)
        return [entry for entry in inside if entry.title != self.title]

    def text_of(self, page: Page) -> str:
        """What it holds of one of its pages."""
        start = self.start if page.page == self.pages[0] else 0
        return page.text[start : self.end if page.page == self.pages[-1] else None]

    @property
    def _first(self) -> tuple[int, float]:
        return self.pages[0], self.start

    @property
    def _last(self) -> tuple[int, float]:
        return self.pages[-1], math.inf if self.end is None else self.end

    def without_apparatus(self, contents: Contents) -> "Span":
        """Who speaks of the whole book does not mean its copyright page."""
        return self if self.title else Span.of_body(contents)

    def sentences(self, index: BookIndex) -> list[Sentence]:
        """In order. Contents, index and exercises are left out, unless there is nothing else."""
        own = {row: list(filter(self.holds, index.sentences(row))) for row in index.rows(self.pages)}
        prose = [sentence for row in own if not index.is_aside(row) for sentence in own[row]]
        return prose or [sentence for row in own for sentence in own[row]]

    def has_start_of(self, entry: Entry) -> bool:
        return self._first <= entry.begins < self._last

    def covers(self, other: "Span") -> bool:
        return self._first <= other._first and other._last <= self._last

    def holds(self, sentence: Sentence) -> bool:
        """One that has a heading in it belongs to what follows the heading."""
        return self._first < (sentence.page, sentence.end) <= self._last
