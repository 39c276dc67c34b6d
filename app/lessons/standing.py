"""Where a learner stands in the part of a book that they ask about, in units that one lesson teaches."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import datetime

from app.books.contents import Entry
from app.books.lesson_steps import Step
from app.books.shelf import LoadedBook
from app.books.spans import Span
from app.practice.tables import Exercise
from app.study.mastery import Tally, piece_of, subtopics, tallies
from app.tutor.guidance import Guidance

_STEPS_IN_RUN_OF_PAGES = 6


@dataclass(frozen=True)
class Unit:
    """A section; a chapter's own text, before its sections; or, where there is no outline, a run of pages."""

    entry: Entry | None
    title: str
    name: str
    """What to call it when asking for it, as in "section 6.8"."""
    pages: tuple[int, int]
    tally: Tally
    is_opening: bool = False

    @property
    def is_weak(self) -> bool:
        return bool(self.tally.missed) and not self.is_learnt

    @property
    def is_learnt(self) -> bool:
        """It is mastered, or will be again after its reviews."""
        return self.tally.suffices(self.tally.right)


@dataclass(frozen=True)
class Standing:
    units: Sequence[Unit]
    """In the book's order."""
    tried: Sequence[Exercise]
    """All on those pages, whether or not they count for a unit."""
    at: datetime
    hints_only: bool = False

    @property
    def due(self) -> int:
        return sum(each.due_at is not None and each.due_at <= self.at for each in self.tried)

    @property
    def mastered(self) -> list[Unit]:
        return [unit for unit in self.units if unit.tally.state(self.at) == "mastered"]


def standing_of(
    book: LoadedBook,
    spans: Sequence[Span],
    deck: Sequence[Exercise],
    guidance: Guidance,
    at: datetime,
    asked: str = "",
) -> Standing:
    """No spans are the whole book. `asked` are the learner's words, beside which a title may tell a key."""
    keys = guidance.closed_keys
    # To say in which section a piece of homework was missed may be to name its answer.
    closed = {key.id for key in keys.keys}
    own = tallies(book, [each for each in deck if each.set_id not in closed])
    whole = not spans or book.whole in spans
    pieces = {
        n for span in ([Span.of_body(book.contents)] if whole else spans) for n in book.layout.of_span(span)
    }
    units = [u for u in _units(book, own) if any(pieces.intersection(step.pieces) for step in u.tally.steps)]
    units = [_untitled(book, u) if keys.given_away_by(u.title, asked) else u for u in units]
    counted = {each.id for unit in units for each in unit.tally.tried}
    tried = [e for e in deck if e.attempts and (whole or e.id in counted or piece_of(book, e) in pieces)]
    return Standing(units, tried, at, guidance.hints_only)


def _units(book: LoadedBook, own: dict[int | None, Tally]) -> Iterator[Unit]:
    if not book.contents.topics:
        yield from _runs_of_pages(book, own[None])
    under = subtopics(book.contents)
    for topic in book.contents.topics:
        tally = own[topic.section.id]
        is_opening = any(own[inner.section.id].steps for inner in under[topic.section.id])
        # A chapter's opening that is a single step only says what is to come.
        if len(tally.steps) > is_opening:
            name = f"{topic.kind} {topic.number}" if topic.kind and topic.number else topic.name
            yield Unit(topic, topic.title, name, _pages(book, tally.steps), tally, is_opening)


def _runs_of_pages(book: LoadedBook, whole: Tally) -> Iterator[Unit]:
    """Each exercise counts for the last run to begin before it."""
    waiting = [(piece_of(book, each), each) for each in whole.tried]
    for first in range(0, len(whole.steps), _STEPS_IN_RUN_OF_PAGES):
        stop = first + _STEPS_IN_RUN_OF_PAGES
        steps = whole.steps[first:stop]
        end = whole.steps[stop].pieces[0] if stop < len(whole.steps) else len(book.layout.pieces) + 1
        tally = Tally(steps, [each for piece, each in waiting if piece < end])
        waiting = [(piece, each) for piece, each in waiting if piece >= end]
        yield _untitled(book, Unit(None, "", "", _pages(book, steps), tally))


def _untitled(book: LoadedBook, unit: Unit) -> Unit:
    """Called by its pages."""
    first, last = unit.pages
    title = Span.of_pages(book.index.pages[first - 1 : last]).title or ""
    return replace(unit, title=title, name=title.replace("P", "p", 1))


def _pages(book: LoadedBook, steps: Sequence[Step]) -> tuple[int, int]:
    pieces = book.layout.pieces
    return pieces[steps[0].pieces[0]].quote.page, pieces[steps[-1].pieces[-1]].quote.page
