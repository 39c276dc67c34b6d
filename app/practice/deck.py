"""Stored exercises. Each is visible to the learner it was set for, and nobody else."""

from collections.abc import Callable, Mapping, Sequence
from datetime import datetime

from sqlalchemy.exc import IntegrityError
from sqlmodel import Session, col, select

from app.db import Database
from app.errors import ConflictError, NotFoundError, UnknownIdError
from app.practice.marker import Marker, Source
from app.practice.schedule import overrule, record_attempt
from app.practice.schemas import Card, Feedback, Marking, Verdict
from app.practice.tables import Exercise

Judge = Callable[[Exercise, str], Feedback]


def card_of(exercise: Exercise) -> Card:
    return Card.model_validate(exercise.model_dump())


def exercise_of(card: Card, user_id: str, book_id: str) -> Exercise:
    return Exercise(user_id=user_id, book_id=book_id, **card.model_dump(include=set(Card.model_fields)))


def _by_words(exercise: Exercise, reply: str) -> Feedback:
    return Marker().feedback(card_of(exercise), reply, Source())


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
        with self._database.session() as session:
            return session.exec(
                query.order_by(col(Exercise.due_at).nulls_last(), col(Exercise.created_at))
            ).all()

    def add(self, exercises: Sequence[Exercise]) -> None:
        try:
            with self._database.session() as session:
                session.add_all(exercises)
        except IntegrityError as error:
            raise NotFoundError("The book was deleted while the exercises were being written.") from error

    def copies(self, user_id: str, book_id: str, cards: Mapping[str, Card]) -> list[Exercise]:
        """Of a teacher's exercises, given by their ids. Those that the learner lacks are made."""
        query = select(Exercise).where(Exercise.user_id == user_id, col(Exercise.set_id).in_(cards))
        with self._database.session(exclusive=f"deck {user_id}") as session:
            held = {copy.set_id: copy for copy in session.exec(query)}
            for set_id in cards.keys() - held.keys():
                held[set_id] = exercise_of(cards[set_id], user_id, book_id).sqlmodel_update(
                    {"set_id": set_id}
                )
                session.add(held[set_id])
        return [held[set_id] for set_id in cards if not held[set_id].discarded]

    def mark(
        self, user_id: str, exercise_id: str, reply: str, at: datetime, judge: Judge = _by_words
    ) -> Marking:
        with self._database.session() as session:
            exercise = _owned(session, user_id, exercise_id)
        feedback = judge(exercise, reply)  # outside any transaction, since it may run a model
        with self._database.session(exclusive=f"deck {user_id}") as session:
            due_at = record_attempt(_owned(session, user_id, exercise_id), feedback.verdict, at)
        return Marking(**dict(feedback), due_at=due_at)

    def overrule(self, user_id: str, exercise_id: str, verdict: Verdict, at: datetime) -> Exercise:
        with self._database.session(exclusive=f"deck {user_id}") as session:
            if (exercise := _owned(session, user_id, exercise_id)).verdict is None:
                raise ConflictError("There is no verdict to change. Answer the exercise first.")
            overrule(exercise, verdict, at)
        return exercise

    def remove(self, user_id: str, exercise_id: str) -> None:
        with self._database.session() as session:
            _owned(session, user_id, exercise_id).discarded = True


def _owned(session: Session, user_id: str, exercise_id: str) -> Exercise:
    exercise = session.get(Exercise, exercise_id)
    if exercise is None or exercise.user_id != user_id or exercise.discarded:
        raise UnknownIdError(
            f"You have no exercise with the id '{exercise_id}'. GET /v1/practice lists yours."
        )
    return exercise
