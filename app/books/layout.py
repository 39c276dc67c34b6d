"""A book as one run of small pieces, each of which knows what it cannot be read without.

Search's passages are cut by length and end with their page. What a decoder reads must not stop half way
through a list, or show a row without its header.
"""

import re
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from enum import Enum, auto
from itertools import accumulate, groupby, takewhile

from app.books.contents import Contents
from app.books.exercises import exercise_lines
from app.books.spans import Span
from app.index.book_index import Sentence
from app.library import text
from app.library.gaps import GAP_LINE
from app.library.rows import is_row
from app.library.tables import Page, Passage

GAP = "\n…\n"

_MARKER = re.compile(r"\s*(?:[•◦▪●○■–*-]|\(?(?:\d{1,2}|[a-z])[.)]) ")
_CODE = re.compile(r"^\s|^>>>|[=_{}]|\w\(")
_LONGEST_DISPLAYED_WORDS = 16
_WHOLE_DISPLAY_CHARS = 900
_TITLE_PAGES_CHARS = 600


class Kind(Enum):
    PROSE = auto()
    HEADING = auto()
    ITEM = auto()
    """An item of a list."""
    DISPLAY = auto()
    """A row of a table, a line of code or a formula."""


@dataclass(frozen=True, slots=True)
class Piece:
    """A sentence, or a line that is none."""

    quote: Sentence
    kind: Kind
    opens_line: bool
    exercise: bool


class Layout:
    """Pieces are named by their place in `pieces`, which is the order of reading."""

    def __init__(self, pages: Sequence[Page], contents: Contents) -> None:
        breaks = defaultdict[int, list[int]](list)
        for entry in contents.entries:
            breaks[entry.section.first_page].append(entry.section.start)
        lines = [
            Sentence.of(page, *line.span())
            for page in pages
            for line in text.lines(page.text, breaks[page.page])
            if not GAP_LINE.match(line[0])
        ]
        starts = [(line.page, line.start) for line in lines]
        titles = {
            bisect_right(starts, (entry.section.first_page, entry.heading[1] - 1)) - 1: entry.title
            for entry in contents.entries
            if entry.heading
        }
        # A section whose title is not printed still ends the one before it.
        openings = {
            bisect_left(starts, e.begins): e.title for e in contents.entries if not e.heading
        } | titles
        exercises = exercise_lines([line.text for line in lines], openings)
        self.pieces: list[Piece] = []
        self._titles: dict[int, str] = {}
        for n, line in enumerate(lines):
            kind = _kind(line.text)
            if n in openings:
                self._titles[len(self.pieces)] = openings[n]
            if n in titles and len(line.text) < 2 * len(titles[n]) + 12:
                kind = Kind.HEADING
            whole = kind in (Kind.HEADING, Kind.DISPLAY)
            for place, (start, end) in enumerate(
                [(0, len(line.text))] if whole else text.sentences(line.text)
            ):
                quote = Sentence.of(pages[line.page - 1], line.start + start, line.start + end)
                self.pieces.append(Piece(quote, kind, not place, n in exercises))
        self._ends = [(piece.quote.page, piece.quote.end) for piece in self.pieces]
        self._titled = list(self._titles)

    def touching(self, page: int, start: int, end: int) -> range:
        """The pieces that a page's text touches between two offsets."""
        first = bisect_right(self._ends, (page, start))
        last = bisect_left(self._ends, (page, end))
        reaches = last < len(self.pieces) and (self._ends[last][0], self.pieces[last].quote.start) < (
            page,
            end,
        )
        return range(first, last + reaches)

    def of_sentence(self, sentence: Sentence) -> range:
        return self.touching(sentence.page, sentence.start, sentence.end)

    def of_passage(self, passage: Passage) -> range:
        return self.touching(passage.page, passage.start_offset, passage.end_offset)

    def of_span(self, span: Span) -> range:
        end = (span.pages.stop, 0) if span.end is None else (span.pages[-1], span.end)
        return range(bisect_right(self._ends, (span.pages[0], span.start)), bisect_right(self._ends, end))

    def exercise_rows(self, passages: Sequence[Passage]) -> frozenset[int]:
        """The passages that hold nothing but exercises."""
        return frozenset(
            row
            for row, passage in enumerate(passages)
            if all(self.pieces[n].exercise for n in self.of_passage(passage))
        )

    def title_pages(self) -> list[Sentence]:
        """The book's opening lines, which name its authors if anything does."""
        lengths = accumulate(len(piece.quote.text) for piece in self.pieces)
        count = sum(1 for _ in takewhile(lambda chars: chars <= _TITLE_PAGES_CHARS, lengths))
        return [piece.quote for piece in self.pieces[: count or 1]]

    def title_over(self, piece: int) -> str:
        """The title of the section in which a piece stands."""
        place = bisect_right(self._titled, piece)
        return self._titles[self._titled[place - 1]] if place else ""

    def completed(self, chosen: Iterable[int]) -> set[int]:
        """Pieces with what they need: a broken sentence's rest, a list's lead-in, a header, code's prose."""
        whole: set[int] = set()
        for n in (n for n in chosen if 0 <= n < len(self.pieces)):
            piece = self.pieces[n]
            if piece.kind in (Kind.ITEM, Kind.DISPLAY):
                whole |= self._display_around(n)
            elif piece.kind is Kind.PROSE and not text.ends_sentence(piece.quote.text):
                whole |= self._display_around(n + 1) if self._is_set_off(n + 1) else {n + 1}
            if piece.kind is Kind.PROSE and piece.quote.text[0].islower():
                whole.add(n - 1)
            whole.add(n)
        return {n for n in whole if 0 <= n < len(self.pieces)}

    def runs(self, chosen: Iterable[int]) -> Iterator[list[int]]:
        """The chosen pieces in order, grouped into runs of neighbours."""
        for _, run in groupby(enumerate(sorted(chosen)), key=lambda each: each[1] - each[0]):
            yield [n for _, n in run]

    def text_of(self, chosen: Iterable[int]) -> str:
        """Lines stay lines, and a gap is shown."""
        runs = (
            "".join(("\n" if self.pieces[n].opens_line else " ") + self.pieces[n].quote.text for n in run)[1:]
            for run in self.runs(chosen)
        )
        return GAP.join(runs)

    def _display_around(self, n: int) -> set[int]:
        """All of a short list, table or listing. Of a long one, this line and what heads it."""
        first = last = n
        while self._is_set_off(first - 1):
            first -= 1
        while self._is_set_off(last + 1):
            last += 1
        block, displayed = range(first, last + 1), self.pieces[n].kind is Kind.DISPLAY
        if sum(len(self.pieces[m].quote.text) for m in block) > _WHOLE_DISPLAY_CHARS:
            if header := self.pieces[n].quote.header:
                first = next(m for m in range(n, -1, -1) if self.pieces[m].quote.text == header)
                return {first, n} if is_row(self.pieces[first - 1].quote.text) else {first - 1, first, n}
            return {first - 1, first, n} if displayed else {first - 1, n}
        explained = displayed and last + 1 < len(self.pieces) and self.pieces[last + 1].kind is Kind.PROSE
        return set(range(first - 1, last + 1 + explained))

    def _is_set_off(self, n: int) -> bool:
        return 0 <= n < len(self.pieces) and self.pieces[n].kind in (Kind.ITEM, Kind.DISPLAY)


def _kind(line: str) -> Kind:
    if is_row(line):
        return Kind.DISPLAY
    if _MARKER.match(line):
        return Kind.ITEM
    long = len(line.split()) > _LONGEST_DISPLAYED_WORDS or len(line) > 120
    leads_in = line.endswith(":") and not _CODE.search(line)
    return Kind.PROSE if long or leads_in or text.ends_sentence(line) else Kind.DISPLAY
