"""What lets a person see a book by way of a class."""

from datetime import datetime

from sqlmodel import Field, SQLModel

from app.db import now


class Member(SQLModel, table=True):
    __tablename__ = "members"

    class_id: str = Field(foreign_key="classes.id", ondelete="CASCADE", primary_key=True)
    user_id: str = Field(foreign_key="users.id", ondelete="CASCADE", primary_key=True, index=True)
    teaches: bool = False
    made_here: bool = False
    """Whether this class's roster made the account. Only then may its teacher invite the learner."""
    joined_at: datetime = Field(default_factory=now)


class ClassBook(SQLModel, table=True):
    __tablename__ = "class_books"

    class_id: str = Field(foreign_key="classes.id", ondelete="CASCADE", primary_key=True)
    book_id: str = Field(foreign_key="books.id", ondelete="CASCADE", primary_key=True, index=True)
    shared: bool = False
    """Whether its owner or an admin added it, so that the class sees it even while it is restricted."""
    level: str | None = None
    language: str | None = None
    hints_only: bool = False
    updated_at: datetime = Field(default_factory=now)
