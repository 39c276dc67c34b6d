"""One book, held in memory for searching."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from app.index.embedders import Embedder
from app.index.foreign import is_foreign
from app.index.lexical import LexicalIndex
from app.library import text
from app.library.gaps import GAP
from app.library.kinds import ENGLISH
from app.library.notation import in_force
from app.library.rows import header_over, is_row, spelt_out
from app.library.tables import Page, Passage

_LISTING_WEIGHT = 0.2
_OPENING_PRONOUN = re.compile(
    r"\W*(that|(\w+,? ){0,3}(he|she|it|they|this|these|his|her|their|its))\b", re.IGNORECASE
)


@dataclass(frozen=True, order=True)
class Sentence:
    """`text` is the stored page's text from `start` to `end`."""

    page: int
    start: int
    end: int
    label: str
    text: str
    header: str = field(default="", compare=False)
    """The first row of its table, if it is one of the others."""
    book_id: str = ""
    """Set only if it is from another book than the one that is being asked."""

    @classmethod
    def of(cls, page: Page, start: int, end: int) -> "Sentence":
        words = page.text[start:end]
        header = header_over(page.text, start) if is_row(words) else None
        return cls(page.page, start, end, page.label, words, page.text[slice(*header)] if header else "")

    @property
    def as_read(self) -> str:
        """The text for a model: a row has each cell's heading, and struck-out words are gone."""
        return in_force(spelt_out(self.text, self.header) if self.header else self.text)

    @property
    def as_searched(self) -> str:
        return GAP.sub("", self.text)

    @property
    def leans_back(self) -> bool:
        """Whether it needs the sentence before it."""
        return self.text[0].islower() or bool(_OPENING_PRONOUN.match(self.text))


@dataclass(frozen=True)
class BookIndex:
    pages: Sequence[Page]
    passages: Sequence[Passage]
    lexical: LexicalIndex
    dense: NDArray[np.float32] | None
    """[passages, width]; None until the worker has made it."""
    language: str = ENGLISH
    embedder: Embedder | None = None
    """What made `dense`, if that was not the English one."""
    exercises: frozenset[int] = frozenset()
    """The rows that set the reader a task."""

    def is_aside(self, row: int) -> bool:
        """Whether it names topics and explains none, as a contents, an index or an exercise does."""
        return row in self._asides

    def without_asides(self, rows: range, *, exercises: bool = False) -> Sequence[int]:
        """The rows of a run that are no asides, or are exercises if those are wanted."""
        kept = self._rows_with_exercises if exercises else self._rows_that_explain
        return kept[bisect_left(kept, rows.start) : bisect_left(kept, rows.stop)]

    def with_listings_damped(self) -> "BookIndex":
        """An aside matches every question. It should be found only if nothing else is."""
        asides = [self.is_aside(row) for row in range(len(self.passages))]
        weights = np.where(asides, _LISTING_WEIGHT, 1).astype(np.float32)
        dense = None if self.dense is None else self.dense * weights[:, None]
        return replace(self, lexical=self.lexical.weighted(weights), dense=dense)

    def similarities(self, queries: Sequence[str], english: Embedder) -> list[NDArray[np.float32] | None]:
        """For each query, every passage's cosine to it. None until there are vectors."""
        if self.dense is None:
            return [None] * len(queries)
        # Not `@`: for a long book that wakes BLAS's threads, which then spin on the cores that the reranker
        # needs next, and nearly double a search's time.
        return [np.vecdot(self.dense, vector) for vector in (self.embedder or english).embed(queries)]

    def rows(self, pages: range) -> range:
        """The ordinals of the passages on a run of pages."""
        return range(bisect_left(self._page_of_row, pages.start), bisect_left(self._page_of_row, pages.stop))

    def rows_between(self, first: Sentence, last: Sentence) -> range:
        """The ordinals of the passages that hold any of the text from one sentence to another."""
        return range(
            bisect_right(self.passages, (first.page, first.start), key=lambda p: (p.page, p.end_offset)),
            bisect_left(self.passages, (last.page, last.end), key=lambda p: (p.page, p.start_offset)),
        )

    def text(self, row: int) -> str:
        return self.passages[row].as_searched(self.pages)

    def sentences(self, row: int) -> list[Sentence]:
        passage = self.passages[row]
        return [
            s for s in self._on_page(passage.page) if passage.start_offset <= s.start < passage.end_offset
        ]

    def is_foreign(self, words: str) -> bool:
        """Whether a few words are in another language than the book."""
        return is_foreign(words, self.language, self.lexical.vocabulary.__contains__)

    def around(self, sentence: Sentence, pages: range) -> dict[int, Sentence]:
        """The sentences on a sentence's page and the two beside it, by how far they come after it."""
        near = range(max(pages.start, sentence.page - 1), min(pages.stop, sentence.page + 2))
        run = [s for page in near for s in self._on_page(page)]
        return dict(enumerate(run, start=-run.index(sentence)))

    def _on_page(self, number: int) -> list[Sentence]:
        page, rows = self.pages[number - 1], self.rows(range(number, number + 1))
        starts = [self.passages[row].start_offset for row in rows]
        return [Sentence.of(page, *span) for span in text.sentences(page.text, starts)]

    @cached_property
    def _page_of_row(self) -> list[int]:
        return [passage.page for passage in self.passages]

    @cached_property
    def _rows_that_explain(self) -> list[int]:
        return [row for row in range(len(self.passages)) if not self.is_aside(row)]

    @cached_property
    def _rows_with_exercises(self) -> list[int]:
        return sorted(self.exercises.union(self._rows_that_explain))

    @cached_property
    def _asides(self) -> frozenset[int]:
        return self.exercises | {row for row, passage in enumerate(self.passages) if passage.listing}
