"""What a teacher sets a class to read, with its exercises. Learners see a reading once it is published."""

from collections.abc import Sequence
from datetime import UTC, datetime

from sqlmodel import Session, col, delete, func, select

from app.access.books import visible_to
from app.access.tables import ClassBook
from app.accounts.tables import User
from app.books.spans import Span
from app.classes.books import not_in_class
from app.classes.schemas import ExerciseChange, NewReading, ReadingChange, ReadingView, SetExerciseView
from app.classes.tables import Reading, ReadingDone, SchoolClass, SetExercise
from app.db import Database
from app.errors import InvalidInputError, UnknownIdError
from app.library.tables import Book, Page
from app.practice.schemas import Card
from app.practice.tables import Exercise
from app.tutor.schemas import Scope

_LAST_YEAR = 2200


class Readings:
    def __init__(self, database: Database) -> None:
        self._database = database

    def add(self, school_class: SchoolClass, new: NewReading, span: Span) -> Reading:
        """`span` is that of its scope."""
        reading = Reading(
            class_id=school_class.id,
            book_id=new.book_id,
            title=new.title or span.title or "The whole book",
            note=new.note,
            section=new.scope.section if new.scope else None,
            first_page=span.pages[0],
            last_page=span.pages[-1],
            due_at=_in_utc(new.due_at),
        )
        with self._database.session() as session:
            if session.get(ClassBook, (school_class.id, new.book_id)) is None:
                raise not_in_class(new.book_id)
            session.add(reading)
        return reading

    def of(self, school_class: SchoolClass, user: User, *, drafts: bool) -> list[ReadingView]:
        """The soonest due first."""
        query = select(Reading).join(Book).where(Reading.class_id == school_class.id, visible_to(user))
        query = query.order_by(col(Reading.due_at).nulls_last(), col(Reading.created_at))
        with self._database.session() as session:
            found = session.exec(query if drafts else query.where(col(Reading.published))).all()
            return [_view(session, reading, user) for reading in found]

    def find(self, school_class: SchoolClass, user: User, reading_id: str, *, drafts: bool) -> Reading:
        query = select(Reading).join(Book).where(Reading.id == reading_id, visible_to(user))
        with self._database.session() as session:
            reading = session.exec(query).first()
        if reading is None or reading.class_id != school_class.id or not (drafts or reading.published):
            raise UnknownIdError(f"The class has no reading with the id '{reading_id}'. List its readings.")
        return reading

    def view(self, reading: Reading, user: User) -> ReadingView:
        with self._database.session() as session:
            return _view(session, reading, user)

    def change(self, reading: Reading, change: ReadingChange) -> Reading:
        if "title" in (sent := change.model_dump(exclude_unset=True)) and not change.title:
            raise InvalidInputError("A reading needs a title.")
        if "due_at" in sent:
            sent["due_at"] = _in_utc(change.due_at)
        with self._database.session() as session:
            return session.get_one(Reading, reading.id).sqlmodel_update(sent)

    def remove(self, reading: Reading) -> None:
        """Learners keep the copies of its exercises that they have."""
        with self._database.session() as session:
            session.exec(delete(Reading).where(col(Reading.id) == reading.id))

    def mark_done(self, reading: Reading, user: User, *, done: bool) -> None:
        with self._database.session(exclusive=f"done {user.id}") as session:
            if not done:
                session.exec(delete(ReadingDone).filter_by(reading_id=reading.id, user_id=user.id))
            elif not session.get(ReadingDone, (reading.id, user.id)):
                session.add(ReadingDone(reading_id=reading.id, user_id=user.id))

    def exercises(self, reading: Reading, *, discarded_too: bool = False) -> list[SetExerciseView]:
        """In the book's order."""
        with self._database.session() as session:
            found = session.exec(select(SetExercise).where(SetExercise.reading_id == reading.id)).all()
        views = [
            SetExerciseView(**each.model_dump()) for each in found if discarded_too or not each.discarded
        ]
        return sorted(views, key=lambda view: (view.citation.page, view.citation.start))

    def add_exercises(self, reading: Reading, cards: Sequence[Card]) -> None:
        with self._database.session() as session:
            session.add_all(SetExercise(reading_id=reading.id, **card.model_dump()) for card in cards)

    def change_exercise(self, reading: Reading, exercise_id: str, change: ExerciseChange) -> SetExerciseView:
        """Learners' copies change with it, and keep their marks."""
        with self._database.session() as session:
            exercise = _exercise(session, reading, exercise_id)
            _require_sound(change, exercise.kind)
            for each in (exercise, *session.exec(select(Exercise).where(Exercise.set_id == exercise.id))):
                each.sqlmodel_update(change.model_dump())
        return SetExerciseView(**exercise.model_dump())

    def discard_exercise(self, reading: Reading, exercise_id: str) -> None:
        with self._database.session() as session:
            _exercise(session, reading, exercise_id).discarded = True
            session.exec(delete(Exercise).where(col(Exercise.set_id) == exercise_id))


def scope_of(reading: Reading) -> Scope:
    pages = (reading.first_page, reading.last_page)
    return Scope(section=reading.section) if reading.section else Scope(pages=pages)


def _in_utc(due_at: datetime | None) -> datetime | None:
    if due_at and due_at.year > _LAST_YEAR:
        raise InvalidInputError(f"The due date is in the year {due_at.year}. Check it.")
    return due_at and due_at.astimezone(UTC)


def _exercise(session: Session, reading: Reading, exercise_id: str) -> SetExercise:
    exercise = session.get(SetExercise, exercise_id)
    if exercise is None or exercise.reading_id != reading.id or exercise.discarded:
        raise UnknownIdError(f"The reading has no exercise with the id '{exercise_id}'. List its exercises.")
    return exercise


def _require_sound(change: ExerciseChange, kind: str) -> None:
    """One of the book's own may go without an answer, and the learner then marks it."""
    options = change.options
    if not change.prompt or not (change.expected or kind == "book"):
        raise InvalidInputError("An exercise needs a question and an answer.")
    if (options or kind == "choice") and (len(options) < 2 or len({*options} - {""}) < len(options)):
        raise InvalidInputError("A choice needs at least two options, all different.")
    if options and change.expected and change.expected not in options:
        raise InvalidInputError("The answer must be one of the options, written just as it is there.")


def _view(session: Session, reading: Reading, user: User) -> ReadingView:
    def label(page: int) -> str:
        query = select(Page.label).where(Page.book_id == reading.book_id, Page.page == page)
        return session.exec(query).first() or str(page)

    its = select(SetExercise.id).where(SetExercise.reading_id == reading.id, ~col(SetExercise.discarded))
    tried = (Exercise.user_id == user.id, col(Exercise.set_id).in_(its), Exercise.attempts > 0)
    return ReadingView(
        **reading.model_dump(),
        book_title=session.get_one(Book, reading.book_id).title,
        first_label=label(reading.first_page),
        last_label=label(reading.last_page),
        exercises=len(session.exec(its).all()),
        done=session.get(ReadingDone, (reading.id, user.id)) is not None,
        answered=session.exec(select(func.count()).select_from(Exercise).where(*tried)).one(),
    )
