"""What a teacher sets a class to read. Learners see a reading once it is published."""

from collections.abc import Sequence
from datetime import UTC, datetime

from sqlalchemy.orm import lazyload
from sqlmodel import Session, col, delete, func, select

from app.access.books import visible_to
from app.access.tables import ClassBook
from app.accounts.tables import User
from app.books.spans import Span
from app.classes.books import not_in_class
from app.classes.homework import HOMEWORK_LOCK, show_or_hide_copies
from app.classes.schemas import NewReading, ReadingChange, ReadingView
from app.classes.tables import Reading, ReadingDone, SchoolClass, SetExercise
from app.db import Database
from app.errors import InvalidInputError, UnknownIdError
from app.library.tables import Book, Page
from app.practice.tables import Exercise
from app.tutor.schemas import Scope

_LAST_YEAR = 2200


class Readings:
    def __init__(self, database: Database) -> None:
        self._database = database

    def add(self, school_class: SchoolClass, new: NewReading, span: Span) -> Reading:
        """`span` is that of its scope. A draft that is just the same, and still empty, is not made twice."""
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
        same = select(Reading).filter_by(**reading.model_dump(exclude={"id", "created_at"}))
        empty = ~select(SetExercise.id).where(SetExercise.reading_id == Reading.id).exists()
        with self._database.session(exclusive=HOMEWORK_LOCK) as session:
            if session.get(ClassBook, (school_class.id, new.book_id)) is None:
                raise not_in_class(new.book_id)
            session.add(reading := session.exec(same.where(empty)).first() or reading)
        return reading

    def of(self, school_class: SchoolClass, user: User, *, drafts: bool) -> list[ReadingView]:
        """The soonest due first."""
        query = select(Reading).join(Book).where(Reading.class_id == school_class.id, visible_to(user))
        query = query.order_by(col(Reading.due_at).nulls_last(), col(Reading.created_at))
        with self._database.session() as session:
            found = session.exec(query if drafts else query.where(col(Reading.published))).all()
            return _views(session, found, user)

    def find(self, school_class: SchoolClass, user: User, reading_id: str, *, drafts: bool) -> Reading:
        query = select(Reading).join(Book).where(Reading.id == reading_id, visible_to(user))
        with self._database.session() as session:
            reading = session.exec(query).first()
        if reading is None or reading.class_id != school_class.id or not (drafts or reading.published):
            raise UnknownIdError(f"The class has no reading with the id '{reading_id}'. List its readings.")
        return reading

    def view(self, reading: Reading, user: User) -> ReadingView:
        with self._database.session() as session:
            return _views(session, [reading], user)[0]

    def change(self, reading: Reading, change: ReadingChange) -> Reading:
        if "title" in (sent := change.model_dump(exclude_unset=True)) and not change.title:
            raise InvalidInputError("A reading needs a title.")
        if "due_at" in sent:
            sent["due_at"] = _in_utc(change.due_at)
        with self._database.session(exclusive=HOMEWORK_LOCK) as session:
            reading = session.get_one(Reading, reading.id).sqlmodel_update(sent)
            if "published" in sent:
                show_or_hide_copies(session, reading.id)
        return reading

    def mark_done(self, reading: Reading, user: User, *, done: bool) -> None:
        with self._database.session(exclusive=f"done {user.id}") as session:
            if not done:
                session.exec(delete(ReadingDone).filter_by(reading_id=reading.id, user_id=user.id))
            elif not session.get(ReadingDone, (reading.id, user.id)):
                session.add(ReadingDone(reading_id=reading.id, user_id=user.id))


def scope_of(reading: Reading) -> Scope:
    pages = (reading.first_page, reading.last_page)
    return Scope(section=reading.section) if reading.section else Scope(pages=pages)


def _in_utc(due_at: datetime | None) -> datetime | None:
    if due_at and due_at.year > _LAST_YEAR:
        raise InvalidInputError(f"The due date is in the year {due_at.year}. Check it.")
    return due_at and due_at.astimezone(UTC)


def _views(session: Session, readings: Sequence[Reading], user: User) -> list[ReadingView]:
    ids, book_ids = [each.id for each in readings], {each.book_id for each in readings}
    its = (col(SetExercise.reading_id).in_(ids), ~col(SetExercise.discarded))
    counted = select(SetExercise.reading_id, func.count()).where(*its).group_by(SetExercise.reading_id)
    tried = counted.join(Exercise, col(Exercise.set_id) == SetExercise.id)
    exercises = dict(session.exec(counted).all())
    answered = dict(session.exec(tried.where(Exercise.user_id == user.id, Exercise.attempts > 0)).all())
    done = set(session.exec(select(ReadingDone.reading_id).where(ReadingDone.user_id == user.id)))
    books = session.exec(select(Book).where(col(Book.id).in_(book_ids)).options(lazyload("*")))
    titles = {book.id: book.title for book in books}
    ends = {page for each in readings for page in (each.first_page, each.last_page)}
    pages = select(Page.book_id, Page.page, Page.label).where(
        col(Page.book_id).in_(book_ids), col(Page.page).in_(ends)
    )
    labels = {(book_id, page): label for book_id, page, label in session.exec(pages)}
    return [
        ReadingView(
            **each.model_dump(),
            book_title=titles.get(each.book_id, ""),
            first_label=labels.get((each.book_id, each.first_page), str(each.first_page)),
            last_label=labels.get((each.book_id, each.last_page), str(each.last_page)),
            exercises=exercises.get(each.id, 0),
            done=each.id in done,
            answered=answered.get(each.id, 0),
        )
        for each in readings
    ]
