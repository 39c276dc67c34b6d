"""What belongs to what, and so goes into the bin with it.

A row's `hidden_by` is derived: it is the row's own entry if it has one, and otherwise the `hidden_by` of a
row that it belongs to. So to delete or restore anything is to add or drop one entry, and derive it again.
"""

from collections.abc import Iterator
from typing import Any, Literal

from sqlalchemy import ColumnElement, and_, func, null, or_, tuple_
from sqlmodel import Session, col, select, update

from app.access.tables import ClassBook, Member
from app.accounts.tables import Place
from app.classes.homework import copy_hidden_by
from app.classes.tables import Reading, SchoolClass, SetExercise
from app.db.hiding import BinEntry
from app.lessons.tables import StudyPlan
from app.library.tables import Book
from app.practice.tables import Exam, Exercise
from app.study.tables import Note
from app.tutor.history.tables import Conversation

Kind = Literal["book", "class", "class_book", "reading", "set_exercise", "exercise", "note"]
Thing = Book | SchoolClass | ClassBook | Reading | SetExercise | Exercise | Note

TABLES: dict[Kind, Any] = {
    "book": Book,
    "class": SchoolClass,
    "class_book": ClassBook,
    "reading": Reading,
    "set_exercise": SetExercise,
    "exercise": Exercise,
    "note": Note,
}

# For each table, its parents and the columns that hold their keys. Parents come before their children.
_PARENTS: dict[Any, dict[Any, tuple[str, ...]]] = {
    Book: {},
    SchoolClass: {},
    Member: {SchoolClass: ("class_id",)},
    ClassBook: {Book: ("book_id",), SchoolClass: ("class_id",)},
    Reading: {ClassBook: ("class_id", "book_id")},
    SetExercise: {Reading: ("reading_id",)},
    Exercise: {Book: ("book_id",), SetExercise: ("set_id",)},
    Exam: {Book: ("book_id",)},
    Note: {Book: ("book_id",)},
    Conversation: {Book: ("book_id",)},
    Place: {Book: ("book_id",)},
    StudyPlan: {Book: ("book_id",)},
}


def kind_of(thing: Thing) -> Kind:
    return next(kind for kind, table in TABLES.items() if isinstance(thing, table))


def id_of(thing: Any) -> Any:
    """A row's id in the bin or, given a table, the expression for it."""
    if thing is ClassBook or isinstance(thing, ClassBook):
        return thing.class_id + "." + thing.book_id
    return thing.id


def under(kind: Kind, thing_id: str) -> dict[Any, ColumnElement[bool]]:
    """For each table, the condition on its rows that are this thing or belong to it. Parents come first."""
    found = {TABLES[kind]: id_of(TABLES[kind]) == thing_id}
    for table, parents in _PARENTS.items():
        ways = [
            tuple_(*_columns(table, names)).in_(select(*_key(parent)).where(found[parent]).correlate(None))
            for parent, names in parents.items()
            if parent in found
        ]
        if ways:
            found[table] = or_(*ways)
    return found


def derive(session: Session, kind: Kind, thing_id: str) -> None:
    """After its entry has been added or dropped."""
    session.flush()
    for table, belongs in under(kind, thing_id).items():
        # A learner's exercise is only marked as discarded, so that a teacher does not lose its mark.
        own = [_own_entry(table)] if table in TABLES.values() and table is not Exercise else []
        statement = update(table).where(belongs).values(hidden_by=_first_of(*own, *_inherited(table)))
        session.exec(statement.execution_options(synchronize_session=False))


def has_its_place(table: Any) -> ColumnElement[bool]:
    """Whether all that a row belongs to is out of the bin, so that it would show if it were restored."""
    return _first_of(*_inherited(table)).is_(None)


def _own_entry(table: Any) -> Any:
    return select(BinEntry.id).where(col(BinEntry.id) == id_of(table)).correlate(table).scalar_subquery()


def _inherited(table: Any) -> Iterator[Any]:
    for parent, names in _PARENTS[table].items():
        if parent is SetExercise:
            yield copy_hidden_by()
        else:
            same = and_(*(a == b for a, b in zip(_key(parent), _columns(table, names), strict=True)))
            yield select(parent.hidden_by).where(same).correlate(table).scalar_subquery()


def _first_of(*values: Any) -> ColumnElement[Any]:
    return func.coalesce(*values, null(), null())  # SQLite wants at least two.


def _key(table: Any) -> list[Any]:
    return list(table.__table__.primary_key)


def _columns(table: Any, names: tuple[str, ...]) -> list[Any]:
    return [getattr(table, name) for name in names]
