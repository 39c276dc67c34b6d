from datetime import date

from sqlalchemy import JSON
from sqlmodel import Field

from app.db.hiding import Hideable


class StudyPlan(Hideable, table=True):
    """What one learner's exam on a book covers, and when it is. What to do each day is derived."""

    __tablename__ = "study_plans"

    user_id: str = Field(foreign_key="users.id", ondelete="CASCADE", primary_key=True)
    book_id: str = Field(foreign_key="books.id", ondelete="CASCADE", primary_key=True, index=True)
    exam_on: date
    sections: list[int] = Field(default_factory=list, sa_type=JSON)
    """Ids in the outline. Empty for the whole book."""
