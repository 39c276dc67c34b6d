from datetime import datetime
from typing import Any

from sqlalchemy import JSON
from sqlmodel import Field, SQLModel

from app.db import new_id, now
from app.db.hiding import Hideable


class SchoolClass(Hideable, table=True):
    __tablename__ = "classes"

    id: str = Field(default_factory=new_id, primary_key=True)
    name: str
    join_code: str | None = Field(default=None, unique=True)
    """Kept as it is, since a teacher shows the link again and again. None while nobody may join by link."""
    course: str | None = Field(default=None, unique=True)
    """Names the learning platform's course that it stands for."""
    created_at: datetime = Field(default_factory=now)


class Reading(Hideable, table=True):
    """A part of a book that a class is to read and practise."""

    __tablename__ = "readings"

    id: str = Field(default_factory=new_id, primary_key=True)
    class_id: str = Field(foreign_key="classes.id", ondelete="CASCADE", index=True)
    book_id: str = Field(foreign_key="books.id", ondelete="CASCADE", index=True)
    title: str
    note: str = ""
    section: int | None = None
    first_page: int
    last_page: int
    due_at: datetime | None = None
    published: bool = False
    created_at: datetime = Field(default_factory=now)


class SetExercise(Hideable, table=True):
    """One of a reading's exercises. Each learner practises a copy of it."""

    __tablename__ = "set_exercises"

    id: str = Field(default_factory=new_id, primary_key=True)
    reading_id: str = Field(foreign_key="readings.id", ondelete="CASCADE", index=True)
    kind: str
    prompt: str
    expected: str
    options: list[str] = Field(default_factory=list, sa_type=JSON)
    citation: dict[str, Any] = Field(sa_type=JSON)
    discarded: bool = False
    """It is kept so that it is not written again."""
    created_at: datetime = Field(default_factory=now)


class ReadingDone(SQLModel, table=True):
    __tablename__ = "readings_done"

    reading_id: str = Field(foreign_key="readings.id", ondelete="CASCADE", primary_key=True)
    user_id: str = Field(foreign_key="users.id", ondelete="CASCADE", primary_key=True, index=True)
    done_at: datetime = Field(default_factory=now)
