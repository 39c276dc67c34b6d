"""Which request records are meant."""

from datetime import UTC, datetime

from pydantic import BaseModel, Field, field_validator
from sqlalchemy import ColumnElement, exists, false, func
from sqlalchemy.orm import aliased
from sqlmodel import col

from app.telemetry.tables import Outcome, PathName, RequestRecord

FELL_BACK = col(RequestRecord.path).is_distinct_from(RequestRecord.preferred_path)

_OTHER = aliased(RequestRecord)
UNNAMED = exists().where(
    col(_OTHER.found) == false(),
    col(_OTHER.user_id) == RequestRecord.user_id,
    col(_OTHER.book_id) == RequestRecord.book_id,
    func.date(_OTHER.created_at) == func.date(RequestRecord.created_at),
)
"""Admins read the words of a question that found no answer, so they are not told whose it was.

Nor are they told of that user's other questions to the book that day, which stand right beside it.
"""


class Period(BaseModel):
    book_id: str | None = None
    since: datetime | None = Field(None, description="Inclusive. Without a zone, UTC.")
    until: datetime | None = Field(None, description="Exclusive. Without a zone, UTC.")

    @field_validator("since", "until")
    @classmethod
    def _in_utc(cls, moment: datetime) -> datetime:
        try:
            return moment.astimezone(UTC) if moment.tzinfo else moment.replace(tzinfo=UTC)
        except OverflowError as error:
            raise ValueError("the time is out of range") from error


class Filters(Period):
    user_id: str | None = None
    path: PathName | None = None
    outcome: Outcome | None = None
    found: bool | None = Field(None, description="Whether the book held an answer. Only `ok` rows say.")
    fallback: bool | None = Field(None, description="Whether another path served than the one preferred.")

    def conditions(self) -> list[ColumnElement[bool]]:
        equal = self.model_dump(include={"book_id", "user_id", "path", "outcome", "found"}, exclude_none=True)
        conditions = [getattr(RequestRecord, name) == value for name, value in equal.items()]
        if self.user_id is not None:
            conditions.append(~UNNAMED)
        if self.fallback is not None:
            conditions.append(FELL_BACK if self.fallback else ~FELL_BACK)
        if self.since:
            conditions.append(col(RequestRecord.created_at) >= self.since)
        if self.until:
            conditions.append(col(RequestRecord.created_at) < self.until)
        return conditions
