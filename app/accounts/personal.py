"""What Bookwarm keeps about one person: their places in books, and all of it to take away or erase."""

from collections.abc import Sequence
from typing import Any

from sqlmodel import col, delete, select, update

from app.accounts.tables import Place, User
from app.db import Database, now
from app.errors import InvalidInputError
from app.library.tables import Book
from app.practice.tables import Exercise
from app.telemetry.tables import RequestRecord
from app.tutor.history.tables import Conversation, Turn

NOBODY = ""
"""The user of a request whose asker has been erased."""


class Personal:
    def __init__(self, database: Database) -> None:
        self._database = database

    def places(self, user: User) -> Sequence[Place]:
        """Newest first."""
        query = select(Place).where(Place.user_id == user.id).order_by(col(Place.updated_at).desc())
        with self._database.session() as session:
            return session.exec(query).all()

    def keep_place(self, user: User, book: Book, page: int) -> None:
        if not 1 <= page <= (book.pages or 0):
            raise InvalidInputError(f"The book has no page {page}. Its pages go from 1 to {book.pages or 0}.")
        with self._database.session(exclusive=f"places {user.id}") as session:
            session.merge(Place(user_id=user.id, book_id=book.id, page=page))

    def export(self, user: User) -> dict[str, Any]:
        with self._database.session() as session:

            def owned(table: Any) -> list[dict[str, Any]]:
                return [
                    row.model_dump() for row in session.exec(select(table).where(table.user_id == user.id))
                ]

            conversations: dict[str, Any] = {row["id"]: row | {"turns": []} for row in owned(Conversation)}
            turns = select(Turn).where(col(Turn.conversation_id).in_(conversations))
            for turn in session.exec(turns.order_by(col(Turn.created_at))):
                conversations[turn.conversation_id]["turns"].append(turn.model_dump())
            return {
                "exported_at": now(),
                "user": user.model_dump(),
                "conversations": list(conversations.values()),
                "exercises": owned(Exercise),
                "places": owned(Place),
                "requests": owned(RequestRecord),
            }

    def erase(self, user: User) -> None:
        """The account stays. So do request rows, which hold no words and no longer name the user."""
        with self._database.session() as session:
            for table in (Conversation, Exercise, Place):
                session.exec(delete(table).where(col(table.user_id) == user.id))
            session.exec(
                update(RequestRecord).where(col(RequestRecord.user_id) == user.id).values(user_id=NOBODY)
            )
