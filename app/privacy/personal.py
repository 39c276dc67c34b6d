"""What Bookwarm keeps about one person: their places in books, and all of it to take away or erase."""

from collections import defaultdict
from collections.abc import Sequence
from datetime import datetime
from typing import Any

from sqlalchemy import ColumnElement
from sqlmodel import col, delete, select, update

from app.access.tables import Member, Offer
from app.accounts.tables import Place, User
from app.classes.books import ClassBooks
from app.classes.tables import ReadingDone
from app.db import Database, now
from app.errors import InvalidInputError, without_address
from app.feedback.tables import SharedAnswer
from app.lessons.tables import StudyPlan
from app.library.tables import Book, Page
from app.practice.held_back import questions_shown, shows_answer
from app.practice.tables import Exam, Exercise
from app.sso.tables import Identity
from app.study.tables import Note
from app.telemetry.tables import NOBODY, RequestRecord
from app.tutor.guidance import Guidance
from app.tutor.history.tables import Conversation, Turn
from app.tutor.replies.stored import as_shown


def last_read_by(user: User) -> ColumnElement[Any]:
    """An order of books."""
    read_at = select(Place.updated_at).where(Place.user_id == user.id, Place.book_id == Book.id)
    return read_at.scalar_subquery().desc().nulls_last()


class Personal:
    def __init__(self, database: Database) -> None:
        self._database = database

    def places(self, user: User) -> Sequence[Place]:
        """Newest first."""
        query = select(Place).where(Place.user_id == user.id).order_by(col(Place.updated_at).desc())
        with self._database.session() as session:
            return session.exec(query).all()

    def place_labels(self, user: User) -> dict[str, str]:
        """By book, the number printed on the page of the user's place."""
        there = (col(Page.book_id) == Place.book_id) & (col(Page.page) == Place.page)
        query = select(Place.book_id, Page.label).join(Page, there).where(Place.user_id == user.id)
        with self._database.session() as session:
            return dict(session.exec(query).all())

    def keep_place(self, user: User, book: Book, page: int, at: datetime) -> None:
        """It changes nothing if the place that is kept was reached later than `at`."""
        if not 1 <= page <= (book.pages or 0):
            raise InvalidInputError(f"The book has no page {page}. Its pages go from 1 to {book.pages or 0}.")
        with self._database.session(exclusive=f"places {user.id}") as session:
            kept = session.get(Place, (user.id, book.id))
            if kept is None or kept.updated_at <= at:
                session.merge(Place(user_id=user.id, book_id=book.id, page=page, updated_at=at))

    def export(self, user: User) -> dict[str, Any]:
        """An answer that a teacher withholds is not the learner's data."""
        class_books = ClassBooks(self._database)
        guided = class_books.hints_only_ids(user.id) | class_books.closed_keys(user.id).keys()
        guidance = defaultdict(Guidance, {id_: class_books.guidance(user.id, id_) for id_ in guided})
        exams = select(Exam).where(Exam.user_id == user.id)
        shared = select(SharedAnswer).join(Turn).join(Conversation).where(Conversation.user_id == user.id)
        deck = select(Exercise).where(Exercise.user_id == user.id)
        with self._database.session(hidden_too=True) as session:

            def owned(table: Any) -> list[dict[str, Any]]:
                return [
                    row.model_dump() for row in session.exec(select(table).where(table.user_id == user.id))
                ]

            conversations: dict[str, Any] = {row["id"]: row | {"turns": []} for row in owned(Conversation)}
            turns = select(Turn).where(col(Turn.conversation_id).in_(conversations))
            for turn in session.exec(turns.order_by(col(Turn.created_at))):
                held = conversations[turn.conversation_id]
                held["turns"].append(as_shown(turn, guidance[held["book_id"]]).model_dump())
            return {
                "exported_at": now(),
                "user": user.model_dump(),
                "conversations": list(conversations.values()),
                "shared_answers": [each.model_dump() for each in session.exec(shared)],
                "exercises": [_exercise(each, guidance[each.book_id]) for each in session.exec(deck)],
                "exams": [_exam(each, guidance[each.book_id]) for each in session.exec(exams)],
                "notes": owned(Note),
                "plans": owned(StudyPlan),
                "identities": owned(Identity),
                "classes": owned(Member),
                "offers": owned(Offer),
                "readings_done": owned(ReadingDone),
                "places": owned(Place),
                "requests": [_as_told(row) for row in owned(RequestRecord)],
            }

    def erase(self, user: User) -> None:
        """The account stays. So do request rows, which hold no words and no longer name the user."""
        with self._database.session() as session:
            for table in (Conversation, Exercise, Exam, Note, ReadingDone, Place, StudyPlan):
                session.exec(delete(table).where(col(table.user_id) == user.id))
            session.exec(
                update(RequestRecord).where(col(RequestRecord.user_id) == user.id).values(user_id=NOBODY)
            )


def _exercise(exercise: Exercise, guidance: Guidance) -> dict[str, Any]:
    return exercise.model_dump(exclude=None if shows_answer(exercise, guidance) else {"expected", "citation"})


def _exam(exam: Exam, guidance: Guidance) -> dict[str, Any]:
    return exam.model_dump() | {"questions": questions_shown(exam, guidance.closed_keys)}


def _as_told(request: dict[str, Any]) -> dict[str, Any]:
    """The row keeps the operator's wording of an error."""
    return request | {"error": request["error"] and without_address(request["error"])}
