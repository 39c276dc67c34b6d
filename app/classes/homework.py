"""Learners' copies of a reading's exercises, which always say what the teacher's say."""

from collections.abc import Sequence
from typing import Any

from sqlalchemy import ColumnElement, and_, case
from sqlmodel import Session, col, delete, select, update

from app.accounts.tables import User
from app.classes.books import classes_of
from app.classes.tables import Reading, SetExercise
from app.db import Database
from app.db.hiding import BinEntry
from app.practice.deck import exercise_of
from app.practice.schemas import Card
from app.practice.tables import Exercise

HOMEWORK_LOCK = "homework"
"""Held by whatever makes copies, and by whatever changes or hides what they are copies of."""

_WITHDRAWAL = "withdrawal"


class Homework:
    def __init__(self, database: Database) -> None:
        self._database = database

    def copies(self, reading: Reading, learner: User) -> list[Exercise]:
        """In the book's order.

        Those that the learner lacks are made, and any that they discarded come back.
        """
        with self._database.session() as session:
            pairs = _with_copies(session, reading, learner)
        if len(held := [copy for _, copy in pairs if copy and not copy.discarded]) == len(pairs):
            return held
        with self._database.session(exclusive=HOMEWORK_LOCK) as session:
            return [
                _revived(session, copy) if copy else add_copy(session, original, reading, learner.id)
                for original, copy in _with_copies(session, reading, learner)
            ]

    def set_ids(self, user: User) -> set[str]:
        """Of the exercises that are set in the classes where the user learns."""
        query = select(SetExercise.id).join(Reading).where(col(Reading.class_id).in_(classes_of(user.id)))
        with self._database.session() as session:
            return set(session.exec(query))


def add_copy(session: Session, original: SetExercise, reading: Reading, user_id: str) -> Exercise:
    """The session must hold `HOMEWORK_LOCK`."""
    copy = exercise_of(Card.model_validate(original.model_dump()), user_id, reading.book_id)
    copy.set_id = original.id
    session.add(copy)
    return copy


def place_in_book(exercise: SetExercise) -> tuple[int, int, str]:
    return exercise.citation["page"], exercise.citation["start"], exercise.id


def copy_hidden_by() -> ColumnElement[Any]:
    """For an `Exercise`: what hides it by way of its original.

    When a class is deleted, its learners keep what they have answered, to go on reviewing it.
    """
    original, reading = SetExercise.__table__.alias(), Reading.__table__.alias()  # type: ignore[attr-defined]
    kept = and_(original.c.hidden_by == reading.c.class_id, col(Exercise.attempts) > 0)
    cause = case((~reading.c.published, _WITHDRAWAL), (kept, None), else_=original.c.hidden_by)
    query = select(cause).select_from(original.join(reading)).where(original.c.id == Exercise.set_id)
    return query.correlate(Exercise).scalar_subquery()


def outlives_its_class() -> ColumnElement[bool]:
    """For an `Exercise` of a class in the bin: whether it is to become the learner's own."""
    # Its original may be hidden by the book's entry, which comes before the class's.
    live = select(SetExercise.id).join(Reading).where(col(Reading.published), ~col(SetExercise.discarded))
    live = live.where(col(SetExercise.hidden_by).in_([Reading.class_id, Reading.book_id]))
    return and_(col(Exercise.attempts) > 0, col(Exercise.set_id).in_(live))


def show_or_hide_copies(session: Session, reading_id: str) -> None:
    """After the reading was published or withdrawn. The session must hold `HOMEWORK_LOCK`."""
    session.flush()
    its = col(Exercise.set_id).in_(select(SetExercise.id).where(SetExercise.reading_id == reading_id))
    statement = update(Exercise).where(its).values(hidden_by=copy_hidden_by())
    session.exec(statement.execution_options(synchronize_session=False))


def _with_copies(
    session: Session, reading: Reading, learner: User
) -> Sequence[tuple[SetExercise, Exercise | None]]:
    """None at all if the reading has been withdrawn meanwhile."""
    query = select(SetExercise).join(Reading).where(Reading.id == reading.id, col(Reading.published))
    originals = sorted(session.exec(query.where(~col(SetExercise.discarded))), key=place_in_book)
    own = (Exercise.user_id == learner.id, col(Exercise.set_id).in_([each.id for each in originals]))
    copies = {copy.set_id: copy for copy in session.exec(select(Exercise).where(*own))}
    return [(original, copies.get(original.id)) for original in originals]


def _revived(session: Session, copy: Exercise) -> Exercise:
    """It can have been discarded only while the learner was out of the class, or the class in the bin."""
    copy.discarded = False
    session.exec(delete(BinEntry).where(col(BinEntry.id) == copy.id))
    return copy
