"""The questions that books could not answer, for admins, with nothing that tells who asked."""

from datetime import UTC, datetime, time

from pydantic import BaseModel, Field
from sqlmodel import col, func, select

from app.accounts.tables import Role, User
from app.db import Database
from app.library.tables import Book
from app.telemetry.filters import Period
from app.telemetry.tables import RequestRecord
from app.tutor.history.tables import Conversation, Turn

_MOST = 200


class Unanswered(BaseModel):
    book_id: str
    book_title: str | None
    question: str
    count: int
    last_asked_at: datetime = Field(description="The start of that day, in UTC.")


def unanswered(database: Database, period: Period, path: str | None) -> list[Unanswered]:
    """The most asked first, but for those kept to a part of a book.

    Times are whole days, in the filters and the order too, since a finer one would pick out a request row.
    A learner's own book is left out, since only they ask it.
    """
    words, count = func.lower(Turn.question), func.count()
    learners = select(User.id).where(User.role == Role.LEARNER)
    query = (
        select(Conversation.book_id, func.min(Turn.question), count, func.max(Turn.created_at))
        .join(Turn)
        .where(~col(Turn.found), col(Turn.scope)["title"].as_string().is_(None))
        .where(col(Conversation.book_id).not_in(select(Book.id).where(col(Book.owner_id).in_(learners))))
    )
    if period.book_id:
        query = query.where(Conversation.book_id == period.book_id)
    if path:
        query = query.join(RequestRecord, col(RequestRecord.id) == Turn.id).where(RequestRecord.path == path)
    if period.since:
        query = query.where(Turn.created_at >= _day_of(period.since))
    if period.until:
        end = _day_of(period.until)
        if end < period.until:
            end = datetime.combine(end, time.max, UTC)
        query = query.where(Turn.created_at < end)
    query = query.group_by(Conversation.book_id, words)
    day = func.date(func.max(Turn.created_at))
    with database.session() as session:
        rows = session.exec(query.order_by(count.desc(), day.desc(), words).limit(_MOST)).all()
        books = session.exec(select(Book).where(col(Book.id).in_({row[0] for row in rows}))).unique()
        titles = {book.id: book.title for book in books}
    return [
        Unanswered(book_id=b, book_title=titles.get(b), question=q, count=n, last_asked_at=_day_of(at))
        for b, q, n, at in rows
    ]


def _day_of(moment: datetime) -> datetime:
    return moment.astimezone(UTC).replace(hour=0, minute=0, second=0, microsecond=0)
