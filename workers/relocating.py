"""When a book is read again, move what learners and teachers have saved to where its words now are."""

from collections.abc import Iterable, Sequence
from functools import cache
from typing import Any, TypeVar

from sqlalchemy import String, cast
from sqlmodel import Session, col, delete, select
from sqlmodel.sql.expression import SelectOfScalar

from app.accounts.tables import Place
from app.books.spans import Span
from app.classes.tables import Reading, SetExercise
from app.lessons.tables import StudyPlan
from app.library.kinds import BookFormat
from app.library.tables import Book, Page, Section
from app.practice.tables import Exam, Exercise
from app.study.tables import Note
from app.tutor.history.state import Part, State
from app.tutor.history.tables import Conversation, KeptSummary, Turn
from app.tutor.schemas import Citation
from workers.alignment import Alignment, Edition

_Row = TypeVar("_Row")
_Json = dict[str, Any]


def relocate(session: Session, book: Book, pages: Sequence[Page], outline: Sequence[Section]) -> None:
    """From the stored text to this one. What is in the bin moves too, since it may come back."""

    def every(query: SelectOfScalar[_Row]) -> Sequence[_Row]:
        return session.exec(query.execution_options(hidden_too=True)).all()

    stored = Edition(
        every(select(Page).filter_by(book_id=book.id).order_by(col(Page.page))),
        every(select(Section).filter_by(book_id=book.id).order_by(col(Section.id))),
    )
    if not stored.pages:
        return
    if [(page.label, page.text) for page in stored.pages] != [(page.label, page.text) for page in pages]:
        # A lesson's kept question is found by its excerpt's words, and has the place where they were.
        session.exec(delete(KeptSummary).filter_by(book_id=book.id))
    moved = Relocator(Alignment(stored, Edition(pages, outline), fixed_pages=book.format == BookFormat.PDF))
    turns = select(Turn).join(Conversation)
    for turn in every(turns.where(Conversation.book_id == book.id)):
        moved.move_turn(turn)
    for turn in every(turns.where(cast(col(Turn.citations), String).contains(book.id))):
        turn.citations = [moved.citation(c) if c.get("book_id") == book.id else c for c in turn.citations]
    for note in every(select(Note).filter_by(book_id=book.id)):
        note.citations = [each for citation in note.citations for each in moved.on_each_page(citation)]
    for exercise in every(select(Exercise).filter_by(book_id=book.id)):
        exercise.citation = moved.citation(exercise.citation)
    for original in every(select(SetExercise).join(Reading).where(Reading.book_id == book.id)):
        original.citation = moved.citation(original.citation)
    for exam in every(select(Exam).filter_by(book_id=book.id)):
        exam.cards = [card | {"citation": moved.citation(card["citation"])} for card in exam.cards]
    for reading in every(select(Reading).filter_by(book_id=book.id)):
        moved.move_reading(reading)
    for plan in every(select(StudyPlan).filter_by(book_id=book.id)):
        plan.sections = moved.sections(plan.sections)
    for place in every(select(Place).filter_by(book_id=book.id)):
        place.page = moved.page(place.page)


class Relocator:
    """Gives each kind of stored place as it is in the new edition."""

    def __init__(self, alignment: Alignment) -> None:
        self._old, self._new, self._alignment = alignment.old, alignment.new, alignment
        self._quote = cache(alignment.quote)
        self._part = cache(self._moved_part)
        self._old_sections = {section.id: section for section in self._old.outline}
        self._section = cache(lambda id_: alignment.section(self._old_sections[id_]))

    def page(self, page: int) -> int:
        return self._alignment.start(page)[0]

    def on_each_page(self, citation: _Json) -> list[_Json]:
        """One whose words are gone keeps them, and marks nothing on the page where they would be."""
        words, page, start = citation["quote"], citation["page"], citation["start"]
        spans = (words and self._quote(words, page, start)) or [(self._alignment.start(page, start)[0], 0, 0)]
        return [
            citation
            | {"page": page, "label": now.label, "start": start, "end": end}
            | {"quote": now.text[start:end] or words}
            for page, start, end in spans
            for now in [self._new.pages[page - 1]]
        ]

    def citation(self, citation: _Json) -> _Json:
        return max(self.on_each_page(citation), key=lambda each: len(each["quote"]))

    def sections(self, ids: Iterable[int]) -> list[int]:
        """One that the outline has lost gives way to those that begin in its text, or else that hold it."""
        found: list[Section] = []
        for old in filter(None, map(self._old_sections.get, ids)):
            if new := self._section(old.id):
                found.append(new)
                continue
            span = self._between(Span.of_section(old))
            parts = [(each, Span.of_section(each)) for each in self._new.outline]
            inside = [each for each, its in parts if span.covers(its)]
            found += inside or [each for each, its in parts if its.covers(span)][-1:]
        return sorted({section.id for section in found})

    def move_turn(self, turn: Turn) -> None:
        turn.citations = [each if each.get("book_id") else self.citation(each) for each in turn.citations]
        if turn.scope:
            turn.scope = self._part(Part.model_validate(turn.scope)).model_dump()
        if turn.selection and (page := turn.selection.get("page")):
            selected = {"quote": turn.selection["text"], "page": page, "start": 0}
            turn.selection = turn.selection | {"page": self.on_each_page(selected)[0]["page"]}
        if turn.state:
            turn.state = self._state(State.model_validate(turn.state)).stored()

    def move_reading(self, reading: Reading) -> None:
        old = self._old_sections.get(reading.section or 0)
        new = old and self._section(old.id)
        pages = Span(range(reading.first_page, reading.last_page + 1), reading.title)
        span = Span.of_section(new) if new else self._between(Span.of_section(old) if old else pages)
        reading.section = new.id if new else None
        reading.first_page, reading.last_page = span.pages[0], span.pages[-1]
        reading.title = self._retitled(pages, span) or reading.title

    def _state(self, state: State) -> State:
        asked, lesson, quiz = state.open, state.lesson, state.quiz
        if asked and asked.quote:
            asked = asked.but(quote=Citation(**self.citation(asked.quote.model_dump())))
        if lesson:
            at = lesson.at and self._alignment.start(*lesson.at)
            lesson = lesson.but(part=self._part(lesson.part), at=at)
        return state.but(open=asked, lesson=lesson, quiz=quiz and quiz.but(part=self._part(quiz.part)))

    def _moved_part(self, part: Part) -> Part:
        was = part.span
        same = (each for each in self._old.outline if each.first_page == part.first_page and part.title)
        old = next((each for each in same if Span.of_section(each, part.title) == was), None)
        new = old and self._section(old.id)
        now = Span.of_section(new) if new else self._between(was)
        return Part.of(now).but(title=self._retitled(was, now))

    def _between(self, span: Span) -> Span:
        """It has a page even if all of its text is gone."""
        opens_book = (span.pages[0], span.start) == (1, 0)
        first, start = (1, 0) if opens_book else self._alignment.start(span.pages[0], span.start)
        last, end = self._alignment.end(span.pages[-1], span.end)
        if last < first or (last == first and end is not None and end <= start):
            last, end = first, None
        return Span(range(first, last + 1), None, start, end)

    def _retitled(self, was: Span, now: Span) -> str | None:
        """A part that was called by its pages is called by its new ones."""
        before = self._old.pages[was.pages.start - 1 : was.pages.stop - 1]
        if before and was.title == Span.of_pages(before).title:
            return Span.of_pages(self._new.pages[now.pages.start - 1 : now.pages.stop - 1]).title
        return was.title
