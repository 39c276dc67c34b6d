from datetime import datetime
from enum import StrEnum
from typing import Literal

from sqlalchemy import BigInteger, Index
from sqlmodel import Field, SQLModel

from app.db import new_id, now, text_enum

PathName = Literal["whole_book", "refrag", "retrieval"]


class Outcome(StrEnum):
    OK = "ok"
    CANCELLED = "cancelled"
    """The client left."""
    REFUSED = "refused"
    """The request could not be served as asked, and never reached the decoder."""
    ERROR = "error"


NOBODY = ""
"""The user of a request whose asker has been erased, or is not to be named."""


class Rating(StrEnum):
    UP = "up"
    DOWN = "down"


class RequestRecord(SQLModel, table=True):
    """One question's way through the system, without its words. It outlives its book and its user."""

    __tablename__ = "requests"
    __table_args__ = (
        Index(None, "path", "cache_hit", "created_at", "ttft_ms"),  # It holds all that the percentiles read.
        Index("ix_requests_unanswered", "found", "user_id", "book_id"),
    )

    id: str = Field(default_factory=new_id, primary_key=True)
    created_at: datetime = Field(default_factory=now, index=True)
    request_id: str | None = None
    user_id: str = Field(index=True)
    book_id: str = Field(index=True)
    """Empty for a question to several books that was refused before one was chosen."""
    model: str
    outcome: Outcome = Field(default=Outcome.CANCELLED, sa_type=text_enum(Outcome))
    error: str | None = None
    found: bool | None = None
    rating: Rating | None = Field(default=None, sa_type=text_enum(Rating))
    task: str | None = None
    mode: str | None = None

    path: str | None = None
    preferred_path: str | None = None
    """Differs from `path` when that path's prefix was cold, or its prompt was refused as too long."""
    reason: str | None = None
    scope_tokens: int | None = None
    ceiling_tokens: int | None = None
    cache_hit: bool | None = None
    """Whether the preferred path's prefix was found cached, and so never true of a fallback."""

    prompt_tokens: int | None = None
    cached_tokens: int | None = None
    spliced_tokens: int | None = None
    completion_tokens: int | None = None

    search_ms: float | None = None
    queue_ms: float | None = None
    prefill_ms: float | None = None
    first_decode_ms: float | None = None
    ttft_ms: float | None = None
    total_ms: float | None = None


class Tally(SQLModel, table=True):
    """Counts of one hour's or one day's requests of one kind."""

    __tablename__ = "tallies"

    hours: int = Field(primary_key=True)
    start: datetime = Field(primary_key=True)
    path: str = Field(primary_key=True)
    """Empty for requests that ended before a path was chosen."""
    outcome: Outcome = Field(sa_type=text_enum(Outcome), primary_key=True)
    fallback: bool = Field(primary_key=True)

    requests: int
    rated_up: int
    rated_down: int
    hits: int
    misses: int
    timed_warm: int
    timed_cold: int

    prompt_tokens: int = Field(sa_type=BigInteger)
    cached_tokens: int = Field(sa_type=BigInteger)
    spliced_tokens: int = Field(sa_type=BigInteger)
