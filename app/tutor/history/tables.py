from datetime import datetime
from typing import Any

from sqlalchemy import JSON, Index
from sqlmodel import Field, SQLModel

from app.db import now
from app.db.hiding import Hideable


class Conversation(Hideable, table=True):
    __tablename__ = "conversations"

    id: str = Field(primary_key=True)
    user_id: str = Field(foreign_key="users.id", ondelete="CASCADE", index=True)
    book_id: str = Field(foreign_key="books.id", ondelete="CASCADE", index=True)
    created_at: datetime = Field(default_factory=now)


class Turn(SQLModel, table=True):
    __tablename__ = "turns"
    __table_args__ = (Index(None, "found", "created_at"),)

    id: str = Field(primary_key=True)
    """The answer's id, which is also that of its request record."""
    conversation_id: str = Field(foreign_key="conversations.id", ondelete="CASCADE", index=True)
    question: str
    selection: dict[str, Any] | None = Field(default=None, sa_type=JSON)
    answer: str
    found: bool
    citations: list[dict[str, Any]] = Field(sa_type=JSON)
    sentences: list[dict[str, Any]] = Field(default_factory=list, sa_type=JSON)
    notes: list[str] = Field(default_factory=list, sa_type=JSON)
    task: str = "question"
    mode: str = "answer"
    scope: dict[str, Any] | None = Field(default=None, sa_type=JSON)
    """A `Part`."""
    scope_was_named: bool = False
    """Whether the question or its selection chose the scope, and not the client. A follow-up keeps to it."""
    subject: str | None = None
    """What a follow-up is about, if that is not the question itself."""
    marking: str | None = None
    asks: bool = False
    equations: list[dict[str, Any]] = Field(default_factory=list, sa_type=JSON)
    lesson: dict[str, Any] | None = Field(default=None, sa_type=JSON)
    state: dict[str, Any] | None = Field(default=None, sa_type=JSON, exclude=True)
    """A `State`, as this turn left it. It holds the open question's key, so no dump has it."""
    created_at: datetime = Field(default_factory=now)


class KeptSummary(SQLModel, table=True):
    """Made from the book alone, so any learner may have it."""

    __tablename__ = "summaries"

    book_id: str = Field(foreign_key="books.id", ondelete="CASCADE", primary_key=True)
    key: str = Field(primary_key=True)
    """Names the text, the decoder and the prompt that made it."""
    text: str
    citations: list[dict[str, Any]] = Field(sa_type=JSON)
    notes: list[str] = Field(sa_type=JSON)
    created_at: datetime = Field(default_factory=now)


class OpenBook(SQLModel, table=True):
    __tablename__ = "open_books"

    book_id: str = Field(foreign_key="books.id", ondelete="CASCADE", primary_key=True)
    request: str = Field(primary_key=True)
    """The `OpenRequest`, as JSON."""
    used_at: datetime
