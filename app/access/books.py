"""Who may see which book."""

from pydantic import BaseModel, ConfigDict, Field
from sqlalchemy import ColumnElement, and_, or_, true
from sqlmodel import Session, col, delete, select

from app.access.tables import ClassBook, Member
from app.accounts.tables import Reader, Restriction, Role, User
from app.db import Database
from app.errors import ForbiddenError, InvalidInputError
from app.library.tables import ESSENTIAL_STAGES, Book, Stage, StageState


class Audience(BaseModel):
    model_config = ConfigDict(extra="forbid")

    restricted: bool = Field(
        description="If so, only admins, its owner, `user_ids` and the classes to which its owner or an "
        "admin has added it can tell that the book exists."
    )
    user_ids: list[str] = []


class Access:
    def __init__(self, database: Database) -> None:
        self._database = database

    def restricted_ids(self) -> set[str]:
        with self._database.session() as session:
            return set(session.exec(select(Restriction.book_id)))

    def may_see(self, user: User, book_id: str) -> bool:
        """True of a book that does not exist."""
        if user.role == Role.ADMIN:
            return True
        with self._database.session() as session:
            return not session.exec(select(Book.id).where(Book.id == book_id, ~visible_to(user))).first()

    def knows_of(self, user: User, book_id: str) -> bool:
        """Whether it exists for this user. A hidden book and a missing one must get the same reply."""
        with self._database.session() as session:
            return bool(session.exec(select(Book.id).where(Book.id == book_id, visible_to(user))).first())

    def audience(self, book: Book) -> Audience:
        with self._database.session() as session:
            return _audience(session, book)

    def set_audience(self, book: Book, audience: Audience) -> None:
        with self._database.session(exclusive="audiences") as session:
            if unknown := set(audience.user_ids) - set(session.exec(select(User.id))):
                raise InvalidInputError(f"There is no user with the id '{min(unknown)}'. List the users.")
            owner = session.get(User, book.owner_id) if book.owner_id else None
            if owner and owner.role == Role.LEARNER and _widens(audience, _audience(session, book)):
                raise ForbiddenError("This is a learner's own book, and cannot be shared. Upload a copy.")
            for table in (Restriction, Reader):
                session.exec(delete(table).where(col(table.book_id) == book.id))
            session.add_all(Reader(book_id=book.id, user_id=user_id) for user_id in set(audience.user_ids))
            if audience.restricted:
                session.add(Restriction(book_id=book.id))


def visible_to(user: User) -> ColumnElement[bool]:
    """A condition on books."""
    if user.role == Role.ADMIN:
        return true()
    book_id, classes = col(Book.id), select(Member.class_id).where(Member.user_id == user.id)
    admitted = or_(
        book_id.not_in(select(Restriction.book_id)),
        book_id.in_(select(Reader.book_id).where(Reader.user_id == user.id)),
        book_id.in_(
            select(ClassBook.book_id).where(col(ClassBook.shared), col(ClassBook.class_id).in_(classes))
        ),
    )
    return or_(col(Book.owner_id).is_not_distinct_from(user.id), and_(admitted, ~_could_not_be_read()))


def manages(user: User, book: Book) -> bool:
    return user.role == Role.ADMIN or book.owner_id == user.id


def _audience(session: Session, book: Book) -> Audience:
    readers = session.exec(select(Reader.user_id).where(Reader.book_id == book.id)).all()
    return Audience(restricted=session.get(Restriction, book.id) is not None, user_ids=sorted(readers))


def _widens(new: Audience, old: Audience) -> bool:
    return old.restricted and not (new.restricted and set(new.user_ids) <= set(old.user_ids))


def _could_not_be_read() -> ColumnElement[bool]:
    """One whose second reading failed still answers from its first."""
    failed = select(Stage.book_id).where(
        col(Stage.name).in_(ESSENTIAL_STAGES), Stage.state == StageState.FAILED, col(Stage.recipe).is_(None)
    )
    return and_(col(Book.id).in_(failed), col(Book.pages_read).is_(None))
