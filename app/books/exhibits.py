"""What to show beside a step of a lesson: its formula, table, figure, code or example."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby, takewhile

from app.books.items import Item
from app.books.layout import Kind
from app.books.shelf import LoadedBook
from app.books.spans import Span
from app.books.teachable import CODE, Line
from app.index.book_index import Sentence
from app.library.listings import is_caption
from app.library.notation import UNREADABLE_FORMULA
from app.library.rows import is_row
from app.library.text import ends_sentence

OPENS_EXAMPLE = re.compile(
    r"(?:(?:For|As an?|As another|To take an?(?: \w+)?) (?:example|instance)|Suppose|Imagine|Consider)\b"
    r"|(?:Worked )?Example \d"
)

_FORMULA = re.compile(rf"[−×÷·≈≤≥≠∑∫√∏→⇌^²³₀-₉α-ωµ]|^\$.*\$$|{re.escape(UNREADABLE_FORMULA)}")
_LEADS_TO_EXAMPLE = re.compile(r"\b(?:examples?|consider)\b[^.]*:$", re.IGNORECASE)
_ONLY_ANNOUNCES = re.compile(r"[^.]*\b(?:following|below|next)\b[^.]*\.")
_FIGURE_WITHIN_PAGES = 2
_MOST_DISPLAY_CHARS = 1200
_MOST_EXAMPLE_CHARS = 500
_SET_OFF_LINE_CHARS = 160


def exhibit_of(book: LoadedBook, lines: Sequence[Line], captions: Sequence[Line]) -> Sentence | None:
    """`captions` are those of the figures that stand among the step's lines."""
    displays = [
        list(run)
        for (kind, _), run in groupby(lines, key=lambda line: (line.kind, line.page))
        if kind is Kind.DISPLAY
    ]
    formulas = [
        list(own)
        for run in displays
        for is_formula, own in groupby(run, key=lambda line: bool(_FORMULA.search(line.text)))
        if is_formula
    ]
    tables = [run for run in displays if is_row(run[-1].text)]
    code = [run for run in displays if any(CODE.search(line.text) for line in run)]

    def longest(runs: list[list[Line]]) -> Sentence | None:
        run = max(runs, key=lambda run: sum(len(line.text) for line in run), default=None)
        return _span(book, _pieces(run), _MOST_DISPLAY_CHARS) if run else None

    return (
        longest(tables)
        or longest(formulas)
        or next(_named_figures(book, lines), None)
        or longest(code)
        or next((_caption(book, line.pieces) for line in captions), None)
        or next(_examples(book, lines), None)
    )


def _named_figures(book: LoadedBook, lines: Sequence[Line]) -> Iterator[Sentence]:
    """A figure floats, and may stand in another section than the words that speak of it."""
    for line in lines:
        near = Span(range(max(1, line.page - _FIGURE_WITHIN_PAGES), line.page + _FIGURE_WITHIN_PAGES + 1))
        for item in (item for item in Item.named_in(line.text) if item.noun == "figure"):
            found = item.pieces(book.layout, book.layout.of_span(near))
            if found and is_caption(book.layout.pieces[found[0]].quote.text):
                yield _caption(book, found)


def _caption(book: LoadedBook, pieces: Sequence[int]) -> Sentence:
    """Without the words that are drawn inside the figure."""
    whole = _span(book, pieces, _MOST_EXAMPLE_CHARS)
    words = whole.text.partition("[in the figure:")[0].rstrip()
    return Sentence.of(book.index.pages[whole.page - 1], whole.start, whole.start + len(words))


def _examples(book: LoadedBook, lines: Sequence[Line]) -> Iterator[Sentence]:
    """Those that are set off come before those within a paragraph."""
    for n, line in enumerate(lines):
        if _LEADS_TO_EXAMPLE.search(line.text) and (shown := list(takewhile(_is_set_off, lines[n + 1 :]))):
            yield _span(book, _pieces(shown), _MOST_DISPLAY_CHARS)
    for line in lines:
        for place, n in enumerate(line.pieces):
            if OPENS_EXAMPLE.match(book.layout.pieces[n].quote.text):
                example = _span(book, line.pieces[place:], _MOST_EXAMPLE_CHARS)
                if ends_sentence(example.text) and not _ONLY_ANNOUNCES.fullmatch(example.text):
                    yield example


def _is_set_off(line: Line) -> bool:
    return (
        line.kind in (Kind.PROSE, Kind.DISPLAY)
        and len(line.text) <= _SET_OFF_LINE_CHARS
        and line.text[-1] != ":"
    )


def _pieces(lines: Sequence[Line]) -> list[int]:
    return [n for line in lines for n in line.pieces]


def _span(book: LoadedBook, pieces: Sequence[int], most_chars: int) -> Sentence:
    """The first piece, and as many as follow it without a gap, on its page, and fit."""
    quotes = [book.layout.pieces[n].quote for n in next(book.layout.runs(pieces))]
    first = quotes[0]
    ends = [
        quote.end for quote in quotes if quote.page == first.page and quote.end - first.start <= most_chars
    ]
    return Sentence.of(book.index.pages[first.page - 1], first.start, max(ends, default=first.end))
