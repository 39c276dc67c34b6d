"""How far each learner has got in each reading."""

from collections.abc import Iterator, Mapping, Sequence

from sqlalchemy import select
from sqlmodel import Session, col

from app.access.tables import Member
from app.accounts.tables import User
from app.classes.marks import marks_of
from app.classes.progress_schemas import LearnerProgress, Standing
from app.classes.tables import ReadingDone, SetExercise
from app.practice.tables import Exercise

_BATCH_LEARNERS = 100


def standings(
    session: Session, class_id: str, reading_ids: Sequence[str], limit: int, offset: int
) -> list[LearnerProgress]:
    """Of one page of the learners, by name."""
    query = select(col(User.id), col(User.name)).join_from(User, Member)
    query = query.where(col(Member.class_id) == class_id, ~col(Member.teaches))
    page = session.execute(query.order_by(col(User.name_key), col(User.id)).limit(limit).offset(offset)).all()
    batches = (page[start : start + _BATCH_LEARNERS] for start in range(0, len(page), _BATCH_LEARNERS))
    return [each for batch in batches for each in _of(session, dict(map(tuple, batch)), reading_ids)]


def _of(session: Session, names: Mapping[str, str], reading_ids: Sequence[str]) -> Iterator[LearnerProgress]:
    """`names` are by id."""
    done = select(col(ReadingDone.user_id), col(ReadingDone.reading_id), col(ReadingDone.done_at))
    done = done.where(col(ReadingDone.user_id).in_(names), col(ReadingDone.reading_id).in_(reading_ids))
    done_at = {(user_id, reading_id): at for user_id, reading_id, at in session.execute(done)}

    user, reading, marks = col(Exercise.user_id), col(SetExercise.reading_id), marks_of(Exercise)
    tried = (
        select(user, reading, *marks)
        .join_from(Exercise, SetExercise, col(SetExercise.id) == Exercise.set_id)
        .where(user.in_(names), reading.in_(reading_ids), ~col(SetExercise.discarded))
        .group_by(user, reading)
    )
    fields = [mark.name for mark in marks]
    counted = {row[:2]: dict(zip(fields, row[2:], strict=True)) for row in session.execute(tried)}

    for user_id, name in names.items():
        readings = [
            Standing(reading_id=id_, done_at=done_at.get((user_id, id_)), **counted.get((user_id, id_), {}))
            for id_ in reading_ids
        ]
        yield LearnerProgress(id=user_id, name=name, readings=readings)
