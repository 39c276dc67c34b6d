from datetime import datetime
from typing import Any

from sqlalchemy import JSON
from sqlmodel import Field, SQLModel

from app.db import now


class Conversation(SQLModel, table=True):
    __tablename__ = "conversations"

    id: str = Field(primary_key=True)
    user_id: str = Field(foreign_key="users.id", ondelete="CASCADE", index=True)
    book_id: str = Field(foreign_key="books.id", ondelete="CASCADE", index=True)
    created_at: datetime = Field(default_factory=now)


class Turn(SQLModel, table=True):
    __tablename__ = "turns"

    id: str = Field(primary_key=True)
    """The answer's id, which is also that of its request record."""
    conversation_id: str = Field(foreign_key="conversations.id", ondelete="CASCADE", index=True)
    question: str
    answer: str
    found: bool
    citations: list[dict[str, Any]] = Field(sa_type=JSON)
    created_at: datetime = Field(default_factory=now)
