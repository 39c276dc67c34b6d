"""A class's books, and what its teachers have told the tutor about each."""

from sqlalchemy.orm import lazyload
from sqlmodel import col, select, update
from sqlmodel.sql.expression import SelectOfScalar

from app.access.books import manages, visible_to
from app.access.tables import ClassBook, Member
from app.accounts.tables import Restriction, Role, User
from app.books.keys import NO_KEYS, ClosedKeys
from app.classes.keys import closed_keys
from app.classes.schemas import ClassBookView
from app.classes.tables import Reading, SchoolClass
from app.db import Database, now
from app.errors import ForbiddenError, NotFoundError, UnknownIdError
from app.library.tables import Book
from app.tutor.guidance import Guidance


class ClassBooks:
    def __init__(self, database: Database) -> None:
        self._database = database

    def of(self, school_class: SchoolClass, user: User) -> list[ClassBookView]:
        """Those that the user may see, by title."""
        query = select(ClassBook, Book).join(Book).where(ClassBook.class_id == school_class.id)
        query = query.options(lazyload(Book.stages))  # type: ignore[arg-type]
        with self._database.session() as session:
            rows = session.exec(query.where(visible_to(user))).all()
        return sorted((_view(*row) for row in rows), key=lambda view: view.title.casefold())

    def put(self, school_class: SchoolClass, teacher: User, book: Book, guidance: Guidance) -> ClassBookView:
        """Add the book, or replace its guidance. Only its owner or an admin can widen a book's audience."""
        with self._database.session(exclusive=f"books of {school_class.id}") as session:
            held = session.get(ClassBook, (school_class.id, book.id))
            owner = book.owner_id and session.get(User, book.owner_id)
            if not held and owner and owner.role == Role.LEARNER:
                raise ForbiddenError("This is a learner's private book. Upload a copy for the class.")
            restriction = session.get(Restriction, book.id)
            if restriction and not (held or manages(teacher, book)):
                raise ForbiddenError("The book is restricted. Ask its owner or an admin to add it.")
            held = held or ClassBook(class_id=school_class.id, book_id=book.id)
            held.sqlmodel_update(guidance.model_dump() | {"updated_at": now()})
            held.shared |= manages(teacher, book)
            session.add(held)
        return _view(held, book)

    def keep_for_readings(self, book: Book) -> None:
        """Before a teacher restricts an open book: a class that has readings in it does not lose it."""
        classes = select(Reading.class_id).where(Reading.book_id == book.id)
        its = (col(ClassBook.book_id) == book.id, col(ClassBook.class_id).in_(classes))
        with self._database.session() as session:
            if session.get(Restriction, book.id) is None:
                session.exec(update(ClassBook).where(*its).values(shared=True))

    def find(self, school_class: SchoolClass, book_id: str) -> ClassBook:
        with self._database.session() as session:
            if held := session.get(ClassBook, (school_class.id, book_id)):
                return held
        raise not_in_class(book_id)

    def hints_only_ids(self, user_id: str) -> set[str]:
        with self._database.session() as session:
            return {
                each.book_id for each in session.exec(_learnt_by(user_id).where(col(ClassBook.hints_only)))
            }

    def closed_keys(self, user_id: str) -> dict[str, ClosedKeys]:
        """By book, for those that have any."""
        hints_only = self.hints_only_ids(user_id)
        with self._database.session() as session:
            return closed_keys(session, user_id, classes_of(user_id), hints_only)

    def guidance(self, user_id: str, book_id: str) -> Guidance:
        """Of all the classes in which the user learns, with the keys of their homework that are closed.

        Any one's hints-only holds; otherwise the latest.
        """
        query = _learnt_by(user_id).where(ClassBook.book_id == book_id)
        with self._database.session() as session:
            given = session.exec(query.order_by(col(ClassBook.updated_at).desc())).all()
            hints_only = {each.book_id for each in given if each.hints_only}
            keys = closed_keys(session, user_id, classes_of(user_id), hints_only, book_id) if given else {}
        return Guidance(
            level=next((each.level for each in given if each.level), None),
            language=next((each.language for each in given if each.language), None),
            hints_only=bool(hints_only),
        ).closing(keys.get(book_id, NO_KEYS))


def not_in_class(book_id: str) -> NotFoundError:
    return UnknownIdError(f"The class has no book with the id '{book_id}'. Add it to the class first.")


def classes_of(learner_id: str) -> SelectOfScalar[str]:
    return select(Member.class_id).where(Member.user_id == learner_id, ~col(Member.teaches))


def _learnt_by(user_id: str) -> SelectOfScalar[ClassBook]:
    return select(ClassBook).where(col(ClassBook.class_id).in_(classes_of(user_id)))


def _view(held: ClassBook, book: Book) -> ClassBookView:
    guidance = Guidance.model_validate(held, from_attributes=True)
    return ClassBookView(book_id=book.id, title=book.title, guidance=guidance)
