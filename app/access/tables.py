"""Who is in a class or is asked to be, and what lets them see a book by way of it."""

from datetime import datetime
from enum import StrEnum

from sqlmodel import Field, SQLModel

from app.db import new_id, now, text_enum
from app.db.hiding import Hideable


class Member(Hideable, table=True):
    __tablename__ = "members"

    class_id: str = Field(foreign_key="classes.id", ondelete="CASCADE", primary_key=True)
    user_id: str = Field(foreign_key="users.id", ondelete="CASCADE", primary_key=True, index=True)
    teaches: bool = False
    made_here: bool = False
    """Whether this class's roster made the account. Only then may its teacher invite the learner."""
    listed_as: str | None = None
    """The address or folded name by which a roster listed them. It finds them again if theirs changes."""
    joined_at: datetime = Field(default_factory=now)
    left_at: datetime | None = None
    """When they last left the class, if they have come back since."""


class OfferState(StrEnum):
    OPEN = "open"
    DECLINED = "declined"
    LEFT = "left"


class Offer(SQLModel, table=True):
    """A place in a class that someone has not taken, or has given up. It admits and binds them to nothing."""

    __tablename__ = "offers"

    id: str = Field(default_factory=new_id, primary_key=True)
    class_id: str = Field(foreign_key="classes.id", ondelete="CASCADE", index=True)
    user_id: str = Field(foreign_key="users.id", ondelete="CASCADE", index=True)
    name: str
    """This and `email` are what the class's teachers knew already. They are never told the account's."""
    email: str | None = None
    listed_as: str | None = None
    state: OfferState = Field(default=OfferState.OPEN, sa_type=text_enum(OfferState))
    changed_at: datetime = Field(default_factory=now)
    left_at: datetime | None = None


class RosteredAccount(SQLModel, table=True):
    """Whose roster made an account. That teacher may take it up again while it is unused and in no class."""

    __tablename__ = "rostered_accounts"

    user_id: str = Field(foreign_key="users.id", ondelete="CASCADE", primary_key=True)
    teacher_id: str = Field(foreign_key="users.id", ondelete="CASCADE", index=True)
    listed_as: str


class ClassBook(Hideable, table=True):
    __tablename__ = "class_books"

    class_id: str = Field(foreign_key="classes.id", ondelete="CASCADE", primary_key=True)
    book_id: str = Field(foreign_key="books.id", ondelete="CASCADE", primary_key=True, index=True)
    shared: bool = False
    """Whether its owner or an admin added it, so that the class sees it even while it is restricted."""
    level: str | None = None
    language: str | None = None
    hints_only: bool = False
    updated_at: datetime = Field(default_factory=now)
