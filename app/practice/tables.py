from datetime import datetime
from typing import Any

from sqlalchemy import JSON
from sqlmodel import Field

from app.db import new_id, now
from app.db.hiding import Hideable


class Exercise(Hideable, table=True):
    """One learner's card."""

    __tablename__ = "exercises"

    id: str = Field(default_factory=new_id, primary_key=True)
    user_id: str = Field(foreign_key="users.id", ondelete="CASCADE", index=True)
    book_id: str = Field(foreign_key="books.id", ondelete="CASCADE", index=True)
    kind: str
    prompt: str
    expected: str
    citation: dict[str, Any] = Field(sa_type=JSON)
    attempts: int = 0
    misses: int = 0
    memory: str | None = None
    """The scheduler's state, in its own JSON. None, like `due_at`, until the first reply."""
    due_at: datetime | None = None
    created_at: datetime = Field(default_factory=now)
    options: list[str] = Field(default_factory=list, sa_type=JSON)
    verdict: str | None = None
    """On the latest reply."""
    self_marked: bool = False
    right_first: bool | None = None
    """Whether the marker found the first reply right. None before it, or if that was not kept."""
    earlier_memory: str | None = None
    """`memory` before the latest reply, so that the learner can overrule its verdict."""
    set_id: str | None = Field(default=None, index=True)
    """The teacher's exercise of which it is a copy."""
    discarded: bool = False
    """It is kept so that it is not set again."""

    def may_show_answer(self, *, hints_only: bool) -> bool:
        """Outside its marking. A teacher's must be tried first, and under hints-only it must be got right."""
        if hints_only:
            return self.verdict == "right" and not self.self_marked
        return self.set_id is None or self.attempts > 0


class Exam(Hideable, table=True):
    __tablename__ = "exams"

    id: str = Field(default_factory=new_id, primary_key=True)
    user_id: str = Field(foreign_key="users.id", ondelete="CASCADE", index=True)
    book_id: str = Field(foreign_key="books.id", ondelete="CASCADE", index=True)
    cards: list[dict[str, Any]] = Field(sa_type=JSON, exclude=True)
    """Each is a `Card`. They hold the answers, so no dump has them.

    Once it is marked, `attempt` says which of its exercise's attempts the reply was.
    """
    questions: list[dict[str, Any]] = Field(sa_type=JSON)
    """Each is an `ExamQuestion` with the marker's verdict, and perhaps the learner's `own_verdict`."""
    created_at: datetime = Field(default_factory=now)
    finished_at: datetime | None = None
