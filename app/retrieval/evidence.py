"""What search found for one question, and how it is packed into a budget of tokens.

Search only ranks. How much is read depends on the path and the decoder, and is decided afterwards.
"""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import groupby
from typing import NamedTuple

from app.books.layout import Layout
from app.books.runs import heading
from app.books.shelf import LoadedBook
from app.books.spans import Span
from app.index.book_index import Sentence
from app.retrieval.cells import Cell
from app.retrieval.confidence import Confidence
from app.retrieval.search import Hit
from models.messages import Cut

PINNED = math.inf
"""The share of a candidate that is read whatever it costs."""


class Candidate(NamedTuple):
    """Pieces of a book's layout that are read together or not at all."""

    pieces: Sequence[int]
    share: float
    """It is taken if the budget is then filled no further than this."""


@dataclass(frozen=True)
class Excerpt:
    label: str
    """The printed number of the page on which it begins."""
    title: str
    text: str
    pieces: Sequence[int] = field(default=(), compare=False)
    """What it is made of, if the book's runs have it just as it is."""
    cuts: Sequence[Cut | str] = field(default=(), compare=False, repr=False)
    """It as cuts of those runs, for a decoder that keeps their KV. They have the heading of each page."""

    def __str__(self) -> str:
        return heading(self.label, self.title) + self.text


@dataclass(frozen=True)
class Lent:
    """A passage of another book that bears on the question."""

    excerpt: Excerpt
    sentences: Sequence[Sentence]
    best: Sentence


@dataclass(frozen=True)
class Context:
    """The evidence that fitted."""

    excerpts: Sequence[Excerpt]
    """The first is to stand nearest to the question. It is the best, unless they keep the book's order."""
    sentences: Sequence[Sentence]
    """All that the excerpts hold."""


@dataclass(frozen=True)
class Evidence:
    book: LoadedBook
    candidates: Sequence[Candidate] = ()
    """Best first."""
    quotes: Sequence[Sentence] = ()
    """The few sentences that the learner sees before the answer, best first. They are always read."""
    confidence: Confidence = Confidence.CLEAR
    query: str = ""
    """What was searched for."""
    passages: Mapping[Hit, Sequence[int]] = field(default_factory=dict)
    """That query's hits, best first, each with its pieces."""
    key_words: str = ""
    """Words of the quotes that answer outright, if any do."""
    cell: Cell | None = None
    """The table's cell that was asked for, if one was."""
    from_conversation: bool = False
    """Whether the query was rewritten with earlier turns."""
    is_survey: bool = False
    """Whether it is a little of each place in the book, to be read in the book's order."""
    compared: Sequence[Span] = ()
    """Parts of the book that each make one excerpt."""
    lent: Sequence[Lent] = ()
    withholds: bool = False
    """Whether sentences are being kept from the decoder. Their neighbours' stored KV would tell of them."""

    def packed(self, budget_tokens: int) -> Context:
        """Take each candidate that fits, in order. The first is always taken."""
        layout, budget_chars = self.book.layout, budget_tokens * self.book.chars_per_token
        own = (quote for quote in self.quotes if not quote.book_id)
        quoted = Candidate([n for quote in own for n in layout.of_sentence(quote)], PINNED)
        ranks: dict[int, int] = {}
        chars = 0
        for pieces, share in (*self.candidates, quoted):
            new = [n for n in dict.fromkeys(pieces) if n not in ranks]
            more = sum(len(layout.pieces[n].quote.text) for n in new)
            if not ranks or share == PINNED or chars + more <= share * budget_chars:
                ranks |= {n: rank for rank, n in enumerate(new, len(ranks))}
                chars += more
        excerpts = self._excerpts(ranks)
        # Other books' passages come just after the best of this one's, so that they are the last to be cut.
        excerpts[1:1] = [each.excerpt for each in self.lent]
        sentences = [layout.pieces[n].quote for n in sorted(ranks)]
        return Context(excerpts, sentences + [s for each in self.lent for s in each.sentences])

    def _excerpts(self, ranks: dict[int, int]) -> list[Excerpt]:
        layout = self.book.layout
        if self.compared:
            return list(_by_part(layout, sorted(ranks), self.compared))[::-1]
        if self.is_survey:
            return list(_by_section(layout, sorted(ranks)))[::-1]
        runs = sorted(layout.runs(ranks), key=lambda run: min(ranks[n] for n in run))
        return [excerpt_of(layout, run) for run in runs]


def excerpt_of(layout: Layout, pieces: Sequence[int], title: str | None = None) -> Excerpt:
    """`pieces` rise. The title is by default that of the section in which they begin."""
    label, own_title = layout.pieces[pieces[0]].quote.label, layout.title_over(pieces[0])
    return Excerpt(label, title or own_title, layout.text_of(pieces), () if title else pieces)


def _by_section(layout: Layout, pieces: Sequence[int]) -> Iterator[Excerpt]:
    """Two sections may have one title, so a new page begins a new excerpt too."""
    for _, own in groupby(pieces, lambda n: (layout.pieces[n].quote.label, layout.title_over(n))):
        yield excerpt_of(layout, list(own))


def _by_part(layout: Layout, pieces: Sequence[int], parts: Sequence[Span]) -> Iterator[Excerpt]:
    for part in parts:
        if own := [n for n in pieces if part.holds(layout.pieces[n].quote)]:
            yield excerpt_of(layout, own, part.title)
