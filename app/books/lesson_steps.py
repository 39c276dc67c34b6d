"""Cut a part of a book into the steps of a lesson, each of which is one idea."""

import re
import threading
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import accumulate, dropwhile, groupby, pairwise
from weakref import WeakKeyDictionary

from cachetools import cached

from app.books.contents import Entry
from app.books.exhibits import OPENS_EXAMPLE, exhibit_of
from app.books.layout import Kind
from app.books.shelf import LoadedBook
from app.books.spans import Span
from app.books.teachable import CODE, Line, lines_of, taught
from app.index.book_index import Sentence
from app.library.listings import is_caption
from app.library.text import ends_sentence

_FEWEST_TOKENS, _MOST_TOKENS = 200, 380
_BYTES_PER_TOKEN = 4.4
_THIN_INTRODUCTION_TOKENS = 200
_BARE_TITLE_TOKENS = 12
_GOES_ON = re.compile(r"(?:This|That|These|Those|It|So|But|And|Thus|Here|Well|Notice|Similarly|However)\b")

# What each fault of a cut costs. A step costs 1 if it is 150 tokens too short, or 100 too long.
_AT_PARAGRAPH = 0.2
_BEFORE_SEQUEL = 0.8
_AFTER_DISPLAY = 1.5
_IN_PARAGRAPH = 3.0
_OVER_HEADING = 1.0


@dataclass(frozen=True)
class Step:
    title: str
    """Its section's."""
    pieces: Sequence[int]
    """Of `book.layout`, rising."""
    exhibit: Sentence | None
    """Its example, figure's caption, formula, table or code, as one span of one page."""
    topic: int | None = None
    """The id of the section, among `Contents.topics`, to whose mastery it counts."""


def steps_of(book: LoadedBook, span: Span) -> list[Step]:
    """A section is cut in the same places whether it is taught alone or with its chapter.

    What a teacher would pass over is left out, unless the span has nothing else.
    """
    within = book.layout.of_span(span.without_apparatus(book.contents) if span == book.whole else span)
    for lines in _lines(book):
        clipped = (replace(line, pieces=[n for n in line.pieces if n in within]) for line in lines)
        if steps := _steps(book, [line for line in clipped if line.pieces], span.title or book.title):
            return steps
    return []


@cached(WeakKeyDictionary(), key=lambda book: book.layout, lock=threading.Lock())
def all_steps(book: LoadedBook) -> list[Step]:
    """All that the book has to teach, with its appendices. It may be nothing."""
    return _steps(book, _lines(book)[0], book.title)


@cached(WeakKeyDictionary(), key=lambda book: book.layout, lock=threading.Lock())
def _lines(book: LoadedBook) -> tuple[list[Line], list[Line]]:
    """Those that are taught, and all."""
    lines = lines_of(book)
    return [line for line in taught(book, lines) if line.page >= book.contents.body.start], lines


def _steps(book: LoadedBook, lines: Sequence[Line], title: str) -> list[Step]:
    topics = {topic.section.id for topic in book.contents.topics}

    def topic_of(line: Line) -> int | None:
        return next((id_ for entry in reversed(line.sections) if (id_ := entry.section.id) in topics), None)

    # A figure's caption floats, even into the middle of a sentence. It is shown, and not read as text.
    captions = [line for line in lines if is_caption(line.text)]
    flow = _without_last_headings([line for line in lines if not is_caption(line.text)])
    runs = [list(run) for _, run in groupby(flow, key=topic_of)]
    steps: list[Step] = []
    opening: list[Line] = []
    for run, following in pairwise([*runs, []]):
        if following and _is_thin(book, run, following):
            opening += run
            continue
        for own in _cut(book, run):
            title = _title(own) or title
            whole, opening = [*opening, *own], []
            pieces = [n for line in whole for n in line.pieces]
            among = [line for line in captions if pieces[0] < line.pieces[0] <= pieces[-1] + 1]
            steps.append(Step(title, pieces, exhibit_of(book, whole, among), topic_of(own[0])))
    return steps


def _without_last_headings(lines: Sequence[Line]) -> list[Line]:
    return list(dropwhile(lambda line: line.kind is Kind.HEADING, reversed(lines)))[::-1]


def _tokens(book: LoadedBook, line: Line) -> float:
    """Not by the decoder's count, or a change of model would move every lesson's steps, and so mastery."""
    return sum(len(book.layout.pieces[n].quote.text.encode()) + 1 for n in line.pieces) / _BYTES_PER_TOKEN


def _is_thin(book: LoadedBook, run: Sequence[Line], following: Sequence[Line]) -> bool:
    """Whether a section's text only leads up to the next, as a chapter's opening or a title slide does."""
    tokens = sum(_tokens(book, line) for line in run if line.kind is not Kind.HEADING)
    outer, inner = run[0].sections, following[0].sections
    introduces = len(outer) < len(inner) and inner[: len(outer)] == outer
    return tokens < (_THIN_INTRODUCTION_TOKENS if introduces else _BARE_TITLE_TOKENS)


def _title(lines: Sequence[Line]) -> str:
    """Of the smallest section that holds them all. Where the outline has none, their first heading."""
    shared: list[Entry] = [a for a, b in zip(lines[0].sections, lines[-1].sections, strict=False) if a is b]
    return (
        shared[-1].title if shared else next((each.text for each in lines if each.kind is Kind.HEADING), "")
    )


def _cut(book: LoadedBook, run: Sequence[Line]) -> list[list[Line]]:
    """The cheapest way to cut it, found as a typesetter breaks a paragraph into lines."""
    lines = [part for line in _without_last_headings(run) for part in _parts(book, line)]
    inner = {n: cost for n in range(1, len(lines)) if (cost := _cost_of_cut(book, lines, n)) is not None}
    cuts = {0: 0.0, **inner, len(lines): 0.0}
    places = list(cuts)
    tokens = list(accumulate((_tokens(book, line) for line in lines), initial=0.0))
    best = {0: (0.0, 0)}  # by a place: the least cost of all before it, and where its last step begins

    def ways_to(last: int) -> Iterator[tuple[float, int]]:
        end, headings = places[last], 0
        for start in (places[n] for n in range(last - 1, -1, -1)):
            size = tokens[end] - tokens[start]
            misfit = max(0, (_FEWEST_TOKENS - size) / 150, (size - _MOST_TOKENS) / 100) ** 2
            # To run on from the middle of one idea into the next is worse than to join two whole ones.
            joins = headings * _OVER_HEADING * (2 if cuts[start] else 1)
            yield best[start][0] + cuts[start] + misfit + joins, start
            headings += not cuts[start]
            if size > 2 * _MOST_TOKENS:
                return

    for last in range(1, len(places)):
        best[places[last]] = min(ways_to(last))
    ends = [len(lines)]
    while ends[-1]:
        ends.append(best[ends[-1]][1])
    return [lines[start:end] for start, end in pairwise(reversed(ends))]


def _parts(book: LoadedBook, line: Line) -> list[Line]:
    """A paragraph that is longer than a step may be cut between its sentences."""
    if line.kind is not Kind.PROSE or _tokens(book, line) <= _MOST_TOKENS:
        return [line]
    return [replace(line, pieces=[n], text=book.layout.pieces[n].quote.text) for n in line.pieces]


def _cost_of_cut(book: LoadedBook, lines: Sequence[Line], n: int) -> float | None:
    """Before that line. It is 0 at a heading, and None where there may be no cut."""
    before, line = lines[n - 1], lines[n]
    if before.kind is Kind.HEADING:
        return None
    if line.kind is Kind.HEADING or line.sections is not before.sections:
        return 0
    if not book.layout.pieces[line.pieces[0]].opens_line and before.pieces[-1] + 1 == line.pieces[0]:
        return _IN_PARAGRAPH
    if line.kind is not Kind.PROSE:
        return _IN_PARAGRAPH if _is_verse(before) and _is_verse(line) else None
    if before.kind is Kind.DISPLAY:
        return _AFTER_DISPLAY * (2 if line.text[0].islower() else 1)
    if before.kind is Kind.ITEM:
        in_list = n + 1 < len(lines) and lines[n + 1].kind is Kind.ITEM and not line.text.endswith(":")
        return None if in_list or line.text[0].islower() else _BEFORE_SEQUEL
    if before.text.endswith(":"):
        return None
    if not ends_sentence(before.text):  # A page has broken it, or the script has no stops.
        return 2 * _IN_PARAGRAPH
    if line.text[0].islower():  # It opens with a name from the code above.
        return _AFTER_DISPLAY
    is_short = min(_tokens(book, before), _tokens(book, line)) < 2 * _BARE_TITLE_TOKENS
    goes_on = is_short or _GOES_ON.match(line.text) or OPENS_EXAMPLE.match(line.text)
    return _BEFORE_SEQUEL if goes_on else _AT_PARAGRAPH


def _is_verse(line: Line) -> bool:
    """Short lines of plain words are set off as code is, but a whole book may be made of them."""
    plain = line.text[0].isalpha() and not (CODE.search(line.text) or any(map(str.isdigit, line.text)))
    return line.kind is Kind.DISPLAY and plain
