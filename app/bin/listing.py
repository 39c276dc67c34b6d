"""What is in the bin, as far as one user may restore it."""

from datetime import datetime, timedelta
from typing import Any

from pydantic import BaseModel, Field
from sqlalchemy import ColumnElement, false, true
from sqlalchemy.orm import lazyload
from sqlmodel import Session, col, select

from app.access.tables import ClassBook, Member
from app.accounts.tables import Role, User
from app.bin.belonging import TABLES, Kind, Thing, has_its_place, id_of
from app.classes.tables import Reading, SchoolClass, SetExercise
from app.db.hiding import BinEntry
from app.errors import UnknownIdError
from app.library.tables import Book
from app.practice.tables import Exercise
from app.study.tables import Note

KEPT_FOR = timedelta(days=30)


class Binned(BaseModel):
    id: str = Field(description="The id that it had. For a class's book, both ids with a dot between.")
    kind: Kind
    title: str
    within: str | None = Field(description="The class, the reading or the book that it was in.")
    deleted_by: str | None = Field(description="Their name.")
    by_you: bool
    deleted_at: datetime
    expires_at: datetime = Field(description="When it goes for good.")


def listed(session: Session, user: User, entry_id: str | None = None) -> list[Binned]:
    """The latest first. The session must see hidden rows."""
    found = []
    for kind, table in TABLES.items():
        query = select(BinEntry, table).join(table, id_of(table) == BinEntry.id).options(lazyload("*"))
        query = query.where(BinEntry.kind == kind, has_its_place(table), _kept_by(user, kind))
        rows = session.exec(query.where(BinEntry.id == entry_id) if entry_id else query).all()
        found += [_view(session, entry, kind, thing, user) for entry, thing in rows]
    return sorted(found, key=lambda each: each.deleted_at, reverse=True)


def find(session: Session, user: User, entry_id: str) -> Binned:
    if found := listed(session, user, entry_id):
        return found[0]
    raise UnknownIdError(f"Your bin holds nothing with the id '{entry_id}'. GET /v1/bin lists what it holds.")


def _kept_by(user: User, kind: Kind) -> ColumnElement[bool]:
    """Whoever could have deleted a thing can restore it."""
    if kind in ("exercise", "note"):
        return col(TABLES[kind].user_id) == user.id
    if user.role == Role.ADMIN:
        return true()
    if kind == "book":
        return col(Book.owner_id) == user.id
    if user.role == Role.LEARNER:
        return false()
    taught = select(Member.class_id).where(Member.user_id == user.id, col(Member.teaches))
    if kind == "set_exercise":
        return col(SetExercise.reading_id).in_(select(Reading.id).where(col(Reading.class_id).in_(taught)))
    return col(SchoolClass.id if kind == "class" else TABLES[kind].class_id).in_(taught)


def _view(session: Session, entry: BinEntry, kind: Kind, thing: Thing, user: User) -> Binned:
    title, within = _named(session, thing)
    deleter = session.get(User, entry.deleted_by) if entry.deleted_by else None
    return Binned(
        id=entry.id,
        kind=kind,
        title=title,
        within=within,
        deleted_by=deleter.name if deleter else None,
        by_you=entry.deleted_by == user.id,
        deleted_at=entry.deleted_at,
        expires_at=entry.deleted_at + KEPT_FOR,
    )


def _named(session: Session, thing: Thing) -> tuple[str, str | None]:
    """Its title, and that of what it was in."""

    def row(table: Any, row_id: str) -> Any:
        return session.get_one(table, row_id)

    match thing:
        case Book():
            return thing.title, None
        case SchoolClass():
            return thing.name, None
        case ClassBook():
            return row(Book, thing.book_id).title, row(SchoolClass, thing.class_id).name
        case Reading():
            return thing.title, row(SchoolClass, thing.class_id).name
        case SetExercise():
            return thing.prompt, row(Reading, thing.reading_id).title
        case Exercise():
            return thing.prompt, row(Book, thing.book_id).title
        case Note():
            return thing.text or thing.citations[0]["quote"], row(Book, thing.book_id).title
