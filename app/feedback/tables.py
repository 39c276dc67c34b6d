from datetime import datetime

from sqlalchemy import ForeignKeyConstraint
from sqlmodel import Field, SQLModel

from app.db import now


class SharedAnswer(SQLModel, table=True):
    """A learner's consent that admins read one turn. It copies none of the turn's words.

    It goes with the turn when that is erased, and with the request row when that expires.
    """

    __tablename__ = "shared_answers"
    __table_args__ = tuple(
        ForeignKeyConstraint(["id"], [f"{table}.id"], f"fk_shared_answers_{table}", ondelete="CASCADE")
        for table in ("turns", "requests")
    )

    id: str = Field(primary_key=True)
    """The answer's."""
    comment: str = ""
    shared_at: datetime = Field(default_factory=now)
    resolved_at: datetime | None = None
