"""Share an unhelpful answer, take it back, and read what is shared. It is an admin's only way to a turn."""

from typing import Any

from sqlalchemy import ColumnElement
from sqlalchemy.orm import lazyload
from sqlmodel import Session, col, delete, func, select
from sqlmodel.sql.expression import Select

from app.accounts.tables import User
from app.db import Database, now
from app.errors import ConflictError, UnknownIdError
from app.feedback.schemas import FeedbackPage, FeedbackQuery, FeedbackView, OwnFeedback
from app.feedback.tables import SharedAnswer
from app.library.tables import Book
from app.telemetry.tables import Rating, RequestRecord
from app.tutor.history.tables import Conversation, Turn


class Feedback:
    def __init__(self, database: Database) -> None:
        self._database = database

    def share(self, user: User, answer_id: str, comment: str) -> None:
        """Sharing again changes the comment, and a changed one is not dealt with yet."""
        with self._database.session(exclusive="ratings") as session:
            _require_own(session, user, answer_id)
            record = session.get(RequestRecord, answer_id)
            if record is None or record.rating != Rating.DOWN:
                raise ConflictError("Only an answer that you have rated `down` can be shared.").plainly(
                    "Mark the answer as not helpful first."
                )
            shared = session.get(SharedAnswer, answer_id)
            if shared is None or shared.comment != comment:
                session.merge(SharedAnswer(id=answer_id, comment=comment, resolved_at=None))

    def withdraw(self, user: User, answer_id: str) -> None:
        """Also while its book is in the bin, or it would be shared again when the book came back."""
        with self._database.session(hidden_too=True) as session:
            _require_own(session, user, answer_id)
            session.exec(delete(SharedAnswer).where(col(SharedAnswer.id) == answer_id))

    def own(self, user: User, answer_id: str | None = None) -> list[OwnFeedback]:
        """All that the user shares, or just that answer. A teacher may have withheld its words since."""
        one = [col(SharedAnswer.id) == answer_id] if answer_id else []
        with self._database.session() as session:
            rows = session.exec(_shared(col(Conversation.user_id) == user.id, *one))
            return [OwnFeedback(**_fields(*row)) for row in rows]

    def listed(self, query: FeedbackQuery) -> FeedbackPage:
        conditions = [col(Book.id) == query.book_id] if query.book_id else []
        if query.resolved is not None:
            conditions.append(col(SharedAnswer.resolved_at).is_not(None) == query.resolved)
        shared = _shared(*conditions)
        with self._database.session() as session:
            total = session.scalar(shared.with_only_columns(func.count()).order_by(None))
            rows = session.exec(shared.limit(query.limit).offset(query.offset)).all()
            return FeedbackPage(items=[_view(session, *row) for row in rows], total=total or 0)

    def resolve(self, answer_id: str, resolved: bool) -> None:
        with self._database.session() as session:
            if not (row := session.exec(_shared(col(SharedAnswer.id) == answer_id)).first()):
                raise UnknownIdError(f"No answer with the id '{answer_id}' is shared.").plainly(
                    "This answer is no longer shared."
                )
            shared = row[0]
            shared.resolved_at = (shared.resolved_at or now()) if resolved else None


def _require_own(session: Session, user: User, answer_id: str) -> None:
    own = select(Turn.id).join(Conversation).where(Turn.id == answer_id, Conversation.user_id == user.id)
    if not session.exec(own).first():
        raise UnknownIdError(f"Your conversations hold no answer with the id '{answer_id}'.")


def _shared(*conditions: ColumnElement[bool]) -> Select[SharedAnswer, Turn, Book]:
    """The latest first. The joins leave out what is in the bin."""
    return (
        select(SharedAnswer, Turn, Book)
        .select_from(SharedAnswer)
        .join(Turn)
        .join(Conversation)
        .join(Book)
        .options(lazyload("*"))
        .where(*conditions)
        .order_by(col(SharedAnswer.shared_at).desc(), col(SharedAnswer.id))
    )


def _fields(shared: SharedAnswer, turn: Turn, book: Book) -> dict[str, Any]:
    return shared.model_dump() | {"book_id": book.id, "book_title": book.title, "question": turn.question}


def _view(session: Session, shared: SharedAnswer, turn: Turn, book: Book) -> FeedbackView:
    record = session.get_one(RequestRecord, shared.id)
    asker = select(User.name).join(Conversation).where(Conversation.id == turn.conversation_id)
    return FeedbackView(
        **_fields(shared, turn, book),
        **turn.model_dump(include={"answer", "citations", "scope"}),
        user_name=session.exec(asker).one(),
        selection=turn.selection["text"] if turn.selection else None,
        route=record.model_dump() if record.path else None,
    )
