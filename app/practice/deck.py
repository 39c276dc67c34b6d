"""Stored exercises. Each is visible to the learner it was set for, and nobody else."""

from collections.abc import Sequence
from datetime import datetime
from typing import Any

from sqlmodel import Session, col, select

from app.db import Database
from app.errors import ConflictError, NotFoundError, UnknownIdError
from app.library.tables import Book
from app.practice.schedule import overrule, record_attempt
from app.practice.schemas import Card, Verdict
from app.practice.tables import Exercise


def card_of(exercise: Exercise) -> Card:
    return Card.model_validate(exercise.model_dump())


def exercise_of(card: Card, user_id: str, book_id: str) -> Exercise:
    return Exercise(user_id=user_id, book_id=book_id, **card.model_dump(include=set(Card.model_fields)))


def idea_of(exercise: Any) -> tuple[str, int, int]:
    """What a stored exercise asks about. Its wording is no guide, since a model may vary it."""
    return exercise.expected or exercise.prompt, exercise.citation["page"], exercise.citation["start"]


class Deck:
    def __init__(self, database: Database) -> None:
        self._database = database

    def of(
        self,
        user_id: str,
        book_id: str | None = None,
        due_by: datetime | None = None,
        *,
        discarded_too: bool = False,
    ) -> Sequence[Exercise]:
        """The soonest due first, then those not yet tried."""
        query = select(Exercise).where(Exercise.user_id == user_id)
        if not discarded_too:
            query = query.where(~col(Exercise.discarded))
        if book_id:
            query = query.where(Exercise.book_id == book_id)
        if due_by:
            query = query.where(col(Exercise.due_at) <= due_by)
        with self._database.session(hidden_too=discarded_too) as session:
            return session.exec(
                query.order_by(col(Exercise.due_at).nulls_last(), col(Exercise.created_at))
            ).all()

    def add(self, exercises: Sequence[Exercise]) -> list[Exercise]:
        """All are one learner's, on one book. One that the deck has just gained stands for its twin."""
        if not exercises:
            return []
        user_id, book_id = exercises[0].user_id, exercises[0].book_id
        own = select(Exercise).filter_by(user_id=user_id, book_id=book_id, set_id=None, discarded=False)
        with self._database.session(exclusive=f"deck {user_id}") as session:
            if session.get(Book, book_id) is None:
                raise NotFoundError("The book was deleted while the exercises were being written.")
            held = {idea_of(each): each for each in session.exec(own)}
            session.add_all(added := [held.get(idea_of(each), each) for each in exercises])
        return added

    def find(self, user_id: str, exercise_id: str) -> Exercise:
        with self._database.session() as session:
            return _owned(session, user_id, exercise_id)

    def record(self, user_id: str, exercise_id: str, verdict: Verdict, at: datetime, seen: int) -> datetime:
        """Returns when it is next due. `seen` is its earlier attempts, so a resent one counts once."""
        with self._database.session(exclusive=f"deck {user_id}") as session:
            exercise = _owned(session, user_id, exercise_id)
            if exercise.due_at and exercise.attempts > seen and exercise.verdict == verdict:
                return exercise.due_at
            return record_attempt(exercise, verdict, at)

    def overrule(self, user_id: str, exercise_id: str, verdict: Verdict, at: datetime) -> Exercise:
        with self._database.session(exclusive=f"deck {user_id}") as session:
            if (exercise := _owned(session, user_id, exercise_id)).verdict is None:
                raise ConflictError("There is no verdict to change. Answer the exercise first.")
            overrule(exercise, verdict, at)
        return exercise


def _owned(session: Session, user_id: str, exercise_id: str) -> Exercise:
    exercise = session.get(Exercise, exercise_id)
    if exercise is None or exercise.user_id != user_id or exercise.discarded:
        raise UnknownIdError(
            f"You have no exercise with the id '{exercise_id}'. GET /v1/practice lists yours."
        )
    return exercise
