from datetime import datetime
from enum import StrEnum

from sqlmodel import Field, SQLModel

from app.db import new_id, now, text_enum


class Role(StrEnum):
    ADMIN = "admin"
    LEARNER = "learner"


class User(SQLModel, table=True):
    __tablename__ = "users"

    id: str = Field(default_factory=new_id, primary_key=True)
    name: str = Field(unique=True)
    role: Role = Field(sa_type=text_enum(Role))
    created_at: datetime = Field(default_factory=now)


class Token(SQLModel, table=True):
    __tablename__ = "tokens"

    digest: str = Field(primary_key=True)
    user_id: str = Field(foreign_key="users.id", ondelete="CASCADE", index=True)
    transient: bool = False
    """Dropped when the server next starts: `BOOKWARM_ADMIN_TOKEN`, and tokens lent to local commands."""
    created_at: datetime = Field(default_factory=now)
