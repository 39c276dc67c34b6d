from datetime import datetime
from enum import StrEnum
from typing import Any

from sqlmodel import Field, SQLModel

from app.accounts.names import folded
from app.db import new_id, now, text_enum
from app.db.hiding import Hideable


class Role(StrEnum):
    ADMIN = "admin"
    TEACHER = "teacher"
    LEARNER = "learner"


class TokenKind(StrEnum):
    API = "api"
    SESSION = "session"
    INVITATION = "invitation"


def _name_key(insertion: Any) -> str:
    return folded(insertion.get_current_parameters()["name"])


class User(SQLModel, table=True):
    __tablename__ = "users"

    id: str = Field(default_factory=new_id, primary_key=True)
    name: str = Field(unique=True)
    name_key: str | None = Field(
        default=None, index=True, exclude=True, sa_column_kwargs={"default": _name_key}
    )
    """The name as it is compared. Accounts from before names were folded may share one."""
    email: str | None = Field(default=None, index=True)
    """In lower case. It serves only to match a roster's rows and a provider's people to accounts."""
    email_confirmed: bool = False
    """By the school's provider. A roster or a learning platform gives whatever someone typed."""
    role: Role = Field(sa_type=text_enum(Role))
    signs_in_elsewhere: bool = False
    """Whether the school's provider or learning platform vouches for them."""
    password_hash: str | None = Field(default=None, exclude=True, repr=False)
    created_at: datetime = Field(default_factory=now)

    def rename(self, name: str) -> None:
        self.name, self.name_key = name, folded(name)

    @property
    def has_password(self) -> bool:
        return self.password_hash is not None

    @property
    def is_unclaimed(self) -> bool:
        """Whether it is a learner's at which nobody has yet signed in for themselves."""
        return self.role == Role.LEARNER and not (self.has_password or self.signs_in_elsewhere)


class Token(SQLModel, table=True):
    """A secret that stands for a user. It works only as its own kind."""

    __tablename__ = "tokens"

    digest: str = Field(primary_key=True)
    user_id: str = Field(foreign_key="users.id", ondelete="CASCADE", index=True)
    kind: TokenKind = Field(default=TokenKind.API, sa_type=text_enum(TokenKind))
    name: str = ""
    transient: bool = False
    """Dropped when the server next starts: `BOOKWARM_ADMIN_TOKEN`, and tokens lent to local commands."""
    parent_digest: str | None = Field(
        default=None, foreign_key="tokens.digest", ondelete="CASCADE", index=True
    )
    """A session that was begun with an API token ends with it."""
    created_at: datetime = Field(default_factory=now)
    expires_at: datetime | None = None

    @property
    def id(self) -> str:
        return self.digest[:16]


class Restriction(SQLModel, table=True):
    """A book that only admins, its owner, its readers and the classes that it is shared with may see."""

    __tablename__ = "restrictions"

    book_id: str = Field(foreign_key="books.id", ondelete="CASCADE", primary_key=True)


class Reader(SQLModel, table=True):
    __tablename__ = "readers"

    book_id: str = Field(foreign_key="books.id", ondelete="CASCADE", primary_key=True)
    user_id: str = Field(foreign_key="users.id", ondelete="CASCADE", primary_key=True, index=True)


class Place(Hideable, table=True):
    """The page that a user last had open in a book."""

    __tablename__ = "places"

    user_id: str = Field(foreign_key="users.id", ondelete="CASCADE", primary_key=True)
    book_id: str = Field(foreign_key="books.id", ondelete="CASCADE", primary_key=True, index=True)
    page: int
    updated_at: datetime = Field(default_factory=now)


class Hit(SQLModel, table=True):
    """One act that counts against a rate limit."""

    __tablename__ = "hits"

    id: str = Field(default_factory=new_id, primary_key=True)
    key: str = Field(index=True)
    lapses_at: float
    """In seconds since the epoch."""
