"""Remove an account, and nothing that is anyone else's."""

from collections.abc import Sequence

from pydantic import BaseModel, Field
from sqlalchemy import ColumnElement, false, or_
from sqlalchemy.orm import aliased
from sqlmodel import Session, col, select, update

from app.access.tables import ClassBook, Member
from app.accounts.service import Accounts
from app.accounts.tables import Reader, Restriction, Role, User
from app.classes.tables import SchoolClass
from app.db import Database
from app.library.service import Library
from app.library.tables import Book
from app.practice.tables import Exam, Exercise
from app.privacy.personal import Personal
from app.study.tables import Note
from app.tutor.history.tables import Conversation


class Departure(BaseModel):
    """What becomes of a user's things, besides their own conversations, practice and notes, which go."""

    books_deleted: list[str] = Field(
        description="Titles. A learner's, if nobody else has had the use of them."
    )
    books_kept: list[str] = Field(description="Titles. They become the library's, and keep their readers.")
    classes_left: list[str] = Field(description="Names of those that would have no teacher.")


class Removal:
    def __init__(self, database: Database, library: Library, accounts: Accounts, personal: Personal) -> None:
        self._database = database
        self._library = library
        self._accounts = accounts
        self._personal = personal

    def preview(self, user: User) -> Departure:
        other = aliased(Member)
        colleague = select(other.user_id).where(
            other.class_id == Member.class_id, col(other.teaches), other.user_id != user.id
        )
        alone = (Member.user_id == user.id, col(Member.teaches), ~colleague.exists())
        with self._database.session() as session:
            classes = session.exec(select(SchoolClass.name).join(Member).where(*alone)).all()
        with self._database.session(hidden_too=True) as session:
            return Departure(
                books_deleted=[book.title for book in _owned(session, user, _is_private(user))],
                books_kept=[book.title for book in _owned(session, user, ~_is_private(user))],
                classes_left=sorted(classes),
            )

    def remove(self, user: User) -> None:
        """At once, and past the bin. If it is cut short, it can be done again."""
        self._accounts.require_removable(user)
        with self._database.session(hidden_too=True) as session:
            private = _owned(session, user, _is_private(user))
        for book in private:
            self._library.remove(book.id)
        with self._database.session() as session:
            session.exec(update(Book).where(col(Book.owner_id) == user.id).values(owner_id=None))
        self._accounts.remove(user.id)
        self._personal.erase(user)  # Last, so that no question of theirs can come after it.


def _owned(session: Session, user: User, condition: ColumnElement[bool]) -> Sequence[Book]:
    query = select(Book).where(Book.owner_id == user.id, condition).order_by(col(Book.created_at))
    return session.exec(query).unique().all()


def _is_private(user: User) -> ColumnElement[bool]:
    """A condition on books. The role is not enough, since a learner may have been a teacher."""
    if user.role != Role.LEARNER:
        return false()
    book_id, admins = col(Book.id), select(User.id).where(User.role == Role.ADMIN)
    used_by_others = (
        book_id.in_(select(table.book_id).where(table.user_id != user.id, col(table.user_id).not_in(admins)))
        for table in (Reader, Note, Exercise, Exam, Conversation)
    )
    is_open, in_a_class = book_id.not_in(select(Restriction.book_id)), book_id.in_(select(ClassBook.book_id))
    return ~or_(is_open, in_a_class, *used_by_others)
