from datetime import datetime
from typing import Any

from sqlalchemy import JSON
from sqlmodel import Field

from app.db import new_id, now
from app.db.hiding import Hideable


class Note(Hideable, table=True):
    """Words that a learner has highlighted, and whatever they wrote about them."""

    __tablename__ = "notes"

    id: str = Field(default_factory=new_id, primary_key=True)
    user_id: str = Field(foreign_key="users.id", ondelete="CASCADE", index=True)
    book_id: str = Field(foreign_key="books.id", ondelete="CASCADE", index=True)
    citations: list[dict[str, Any]] = Field(sa_type=JSON)
    """One for each page that the words are on."""
    text: str = ""
    created_at: datetime = Field(default_factory=now)
