from datetime import datetime
from typing import Any

from sqlalchemy import JSON
from sqlmodel import Field, SQLModel


class Identity(SQLModel, table=True):
    """Who a user is to a provider or a platform. Names and addresses change, and this does not."""

    __tablename__ = "identities"

    issuer: str = Field(primary_key=True)
    subject: str = Field(primary_key=True)
    user_id: str = Field(foreign_key="users.id", ondelete="CASCADE", index=True)
    name: str | None = None
    """As the issuer last sent it."""


class Handshake(SQLModel, table=True):
    """A sign-in that is under way. It is stored, since another server may see its next step."""

    __tablename__ = "handshakes"

    digest: str = Field(primary_key=True)
    facts: dict[str, Any] = Field(sa_type=JSON)
    expires_at: datetime = Field(index=True)


class SigningKey(SQLModel, table=True):
    """The private key with which Bookwarm signs the links that it gives a platform."""

    __tablename__ = "signing_keys"

    id: str = Field(primary_key=True)
    jwk: dict[str, Any] = Field(sa_type=JSON, repr=False)
