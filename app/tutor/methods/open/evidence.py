"""Gather as much of a book as the decoder has time to read, and no piece that makes no sense alone."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from itertools import chain, zip_longest

from app.books.layout import Kind
from app.books.shelf import LoadedBook
from app.index.book_index import Sentence
from app.retrieval.evidence import overlap
from app.retrieval.passages import Hit, PassageSearch
from app.tutor.methods.open.cells import Cell, cell_asked

FIRST_QUOTES = 3

_MAIN_HITS = 16
_SIDE_HITS = 5
_NEAR_PIECES = 5
# What is left goes to single sentences from further passages.
_WHOLE_PASSAGES_SHARE = 0.8
# In the reranker's logits. A passage this far behind the best is more likely to mislead than to help.
_MOST_SHORTFALL = 12.0
_PASSAGE_WEIGHT = 0.5
_SHORTEST_QUOTE_CHARS = 25


@dataclass(frozen=True)
class Search:
    words: str
    rows: Sequence[int]
    """The passages to look among."""
    points_from: float | None = None
    """How sure the extractor must be, for a few words of one sentence to be taken as the answer."""
    one_will_do: bool = False
    """Whether the answer is expected in a single passage."""


@dataclass(frozen=True)
class Excerpt:
    label: str
    """The printed number of the page on which it begins."""
    title: str
    text: str


@dataclass(frozen=True)
class Reading:
    excerpts: list[Excerpt] = field(default_factory=list)
    """Best first."""
    quotes: list[Sentence] = field(default_factory=list)
    """The few sentences that are shown before the answer is written, best first."""
    sentences: list[Sentence] = field(default_factory=list)
    """All that the excerpts hold, in the book's order."""
    hits: list[Hit] = field(default_factory=list)
    key_words: str = ""
    """Words of the quotes that answer outright, if any do."""
    cell: Cell | None = None
    """Of a table, if that is what was asked for."""


class Gathering:
    """Of one question's evidence. What is taken first counts as best."""

    def __init__(
        self, book: LoadedBook, within: range, budget_tokens: int, *, exercises: bool = False
    ) -> None:
        """`within` are the pieces in scope. Exercises are left out unless `exercises`, or they are pinned."""
        self.book, self._layout = book, book.layout
        self._within, self._exercises = within, exercises
        self._budget_chars = budget_tokens * book.chars_per_token
        self._taken: dict[int, None] = {}
        self._quoted: list[int] = []
        self._hits: list[Hit] = []
        self._key_words: list[str] = []
        self._cell: Cell | None = None

    @property
    def taken(self) -> list[int]:
        return sorted(self._taken)

    def rows(self, pieces: range) -> list[int]:
        """The passages that can be evidence, of those that touch these pieces."""
        if not pieces:
            return []
        index, first, last = self.book.index, *(self._layout.pieces[pieces[n]].quote for n in (0, -1))
        rows = index.rows_between(first, last)
        return [
            r for r in rows if not index.is_aside(r) or (self._exercises and r in index.exercises)
        ] or list(rows)

    def pin(self, quotes: Iterable[Sentence], *, cite: bool = True) -> None:
        """These are read whatever they cost."""
        pieces = [n for quote in quotes for n in self._layout.touching(quote.page, quote.start, quote.end)]
        self._taken |= dict.fromkeys(pieces)
        self._quoted += pieces * cite

    def take_around(self, quotes: Iterable[Sentence], share: float) -> None:
        """The passages in which these stand, up to a share of the budget."""
        for quote in quotes:
            for row in self.rows(self._layout.touching(quote.page, quote.start, quote.end)):
                self.take(self.pieces(row), share)

    def take_near(self, quotes: Sequence[Sentence], share: float) -> None:
        """What leads up to these and what follows them, the nearest first."""
        first, last = (self._layout.touching(q.page, q.start, q.end) for q in (quotes[0], quotes[-1]))
        for distance in range(_NEAR_PIECES):
            self.take([first.start - 1 - distance, last.stop + distance], share)

    def take_each(self, quotes: Iterable[Sentence], share: float) -> None:
        for quote in quotes:
            self.take(self._layout.touching(quote.page, quote.start, quote.end), share)

    def search(
        self, engine: PassageSearch, main: Search, sides: Sequence[Search] = (), share: float = 1
    ) -> None:
        """Each side gets its best passage read before the main search gets its third."""
        index = self.book.index
        self._hits = hits = engine.hits(
            index, main.words, main.rows, _MAIN_HITS, self.passage_text, one_will_do=main.one_will_do
        )
        hits = [hit for hit in hits if hit.score >= hits[0].score - _MOST_SHORTFALL]
        of_sides = [engine.hits(index, s.words, s.rows, _SIDE_HITS, self.passage_text)[:2] for s in sides]
        firsts, seconds = ([found[n] for found in of_sides if found[n:]] for n in (0, 1))
        order = [*hits[:1], *firsts, *hits[1:2], *chain(*zip_longest(hits[2:], seconds))]

        if sides or not self._point_at_answer(engine, main, hits[:FIRST_QUOTES]):
            asked_apart = any(side.points_from is not None for side in sides)
            count = 0 if asked_apart else 1 if firsts else FIRST_QUOTES
            self._quoted += self._best_pieces(engine, main.words, hits[:FIRST_QUOTES])[:count]
        for side, found in zip(sides, of_sides, strict=True):
            if not self._point_at_answer(engine, side, found):
                self._quoted += self._best_pieces(engine, side.words, found[:1])[:1]
        whole = share * _WHOLE_PASSAGES_SHARE
        left = [hit for hit in order if hit and not self.take(self.pieces(hit.row), whole)]
        for hit in left:
            by_overlap = sorted(self.pieces(hit.row), key=lambda n: -overlap(main.words, self._text(n)))
            self.take(by_overlap[:1], share)
        for hit in hits[:2]:
            for row in (hit.row + 1, hit.row - 1):
                if row in main.rows:
                    self.take(self.pieces(row), share)

    def take_best(self, engine: PassageSearch, search: Search) -> None:
        """Whole passages, in whatever room is left."""
        for hit in engine.hits(self.book.index, search.words, search.rows, _SIDE_HITS, self.passage_text):
            self.take(self.pieces(hit.row), 1)

    def reading(self) -> Reading:
        layout = self._layout
        quoted = list(dict.fromkeys(self._quoted))
        ranks = {n: rank for rank, n in enumerate(self._taken | dict.fromkeys(quoted))}
        runs = sorted(layout.runs(ranks), key=lambda run: min(ranks[n] for n in run))
        return Reading(
            [
                Excerpt(layout.pieces[run[0]].quote.label, layout.title_over(run[0]), layout.text_of(run))
                for run in runs
            ],
            [layout.pieces[n].quote for n in quoted],
            [layout.pieces[n].quote for n in sorted(ranks)],
            self._hits,
            "; ".join(self._key_words),
            self._cell if len(quoted) == 1 else None,
        )

    def _point_at_answer(self, engine: PassageSearch, search: Search, hits: Sequence[Hit]) -> bool:
        """Returns whether a sentence answers outright. It is then quoted, and its passage is taken."""
        if self._point_at_cell(search, hits):
            return True
        if not hits or search.points_from is None:
            return False
        first, last = (self._layout.pieces[self._within[n]].quote.page for n in (0, -1))
        found = engine.plain_answer(self.book.index, search.words, hits, range(first, last + 1))
        if found is None or found.own_score < search.points_from:
            return False
        at = found.sentence
        pieces = [n for n in self._layout.touching(at.page, at.start, at.end) if self._may_read(n)]
        if pieces := [n for n in pieces if found.answer in self._text(n)][:1] or pieces:
            self._key_words.append(found.answer)
            self._quoted += pieces
            self.take_around([at], 1)
        return bool(pieces)

    def _point_at_cell(self, search: Search, hits: Sequence[Hit]) -> bool:
        """Rows look alike to the reranker, so all that were found are looked through."""
        found = (n for hit in (*hits, *self._hits) if hit.row in search.rows for n in self.pieces(hit.row))
        rows = {quote: n for n in found if (quote := self._layout.pieces[n].quote).header}
        if (cell := cell_asked(search.words, rows)) is None:
            return False
        is_sure = cell.text is not None and search.points_from is not None
        if not (is_sure or (hits and rows[cell.row] in self.pieces(hits[0].row))):
            return False
        self._key_words += [cell.text] if cell.text else []
        self._cell = cell if is_sure else None
        self._quoted.append(rows[cell.row])
        self._taken |= dict.fromkeys(
            n for n in sorted(self._layout.completed([rows[cell.row]])) if self._may_read(n)
        )
        return True

    def _best_pieces(self, engine: PassageSearch, words: str, hits: Sequence[Hit]) -> list[int]:
        pieces = {n: hit for hit in hits for n in self.pieces(hit.row)}
        telling = [n for n in pieces if self.is_quotable(n)] or list(pieces)
        own = engine.sentence_scores(
            self.book.index, words, [self._layout.pieces[n].quote.as_read for n in telling]
        )
        scores = {n: score + _PASSAGE_WEIGHT * pieces[n].score for n, score in zip(telling, own, strict=True)}
        return sorted(scores, key=lambda n: -scores[n])[:FIRST_QUOTES]

    def take(self, pieces: Iterable[int], share: float) -> bool:
        """All of them, completed, or none. The first to be offered are always taken."""
        new = [
            n for n in sorted(self._layout.completed(pieces)) if self._may_read(n) and n not in self._taken
        ]
        chars = sum(len(self._text(n)) for n in (*self._taken, *new))
        if fits := chars <= share * self._budget_chars or not self._taken:
            self._taken |= dict.fromkeys(new)
        return fits

    def pieces(self, row: int) -> list[int]:
        """Those of a passage that may be read."""
        return [n for n in self._layout.of_passage(self.book.index.passages[row]) if self._may_read(n)]

    def passage_text(self, row: int) -> str:
        """As the reranker is to read it."""
        pieces = self.pieces(row)
        if not pieces:
            return ""
        header = self._layout.pieces[pieces[0]].quote.header
        words = f"{header} {self._layout.text_of(pieces)}".lstrip()
        return f"{self._layout.title_over(pieces[0])}: {words}"

    def _may_read(self, n: int) -> bool:
        return n in self._within and (self._exercises or not self._layout.pieces[n].exercise)

    def is_quotable(self, n: int) -> bool:
        text = self._layout.pieces[n].quote.as_read
        heads_table = any(row.quote.header == text for row in self._layout.pieces[n + 1 : n + 2])
        is_heading = self._layout.pieces[n].kind is Kind.HEADING or heads_table
        return not is_heading and len(text) >= _SHORTEST_QUOTE_CHARS and not text.endswith("?")

    def _text(self, n: int) -> str:
        return self._layout.pieces[n].quote.text
