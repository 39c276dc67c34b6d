"""Which keys of their homework are still closed to a learner."""

from collections import defaultdict
from collections.abc import Collection

from sqlmodel import Session, and_, col, select
from sqlmodel.sql.expression import SelectOfScalar

from app.books.keys import ClosedKeys, Key
from app.classes.tables import Reading, SetExercise
from app.practice.tables import Exercise
from app.tutor.schemas import Citation


def closed_keys(
    session: Session,
    user_id: str,
    classes: SelectOfScalar[str],
    hints_only: Collection[str],
    book_id: str | None = None,
) -> dict[str, ClosedKeys]:
    """By book, from the published readings of `classes`, whether or not the learner has opened them.

    `hints_only` are the ids of the books in which only a right answer opens a key.
    """
    is_copy = and_(Exercise.set_id == SetExercise.id, Exercise.user_id == user_id)
    query = (
        select(Reading.book_id, SetExercise, Exercise)
        .join(Reading, col(Reading.id) == SetExercise.reading_id)
        .outerjoin(Exercise, is_copy)
        .where(col(Reading.class_id).in_(classes), col(Reading.published))
        .where(~col(SetExercise.discarded), SetExercise.expected != "")
        .order_by(col(SetExercise.id))
    )
    keys = defaultdict[str, list[Key]](list)
    for book, exercise, copy in session.exec(query.where(Reading.book_id == book_id) if book_id else query):
        if not (copy and copy.may_show_answer(hints_only=book in hints_only)):
            quote = Citation.model_validate(exercise.citation).as_sentence()
            keys[book].append(Key(exercise.id, exercise.prompt, exercise.expected, exercise.options, quote))
    return {book: ClosedKeys(its, book in hints_only) for book, its in keys.items()}
