"""Rosters and the offers that they make, as clients send and see them."""

from datetime import datetime
from enum import StrEnum
from typing import Annotated, Any

from pydantic import BaseModel, BeforeValidator, Field, PositiveInt

from app.access.tables import OfferState
from app.classes.schemas import TEACHERS_SEE
from app.tutor.schemas import Request


def _parted(numbers: Any) -> Any:
    return numbers.replace(",", " ").split() if isinstance(numbers, str) else numbers


_Column = Annotated[PositiveInt | None, BeforeValidator(lambda number: number or None)]
_Rows = Annotated[list[PositiveInt], BeforeValidator(_parted)]


class Columns(BaseModel):
    """Each is a column's number, from 1."""

    name: _Column = None
    first_name: _Column = None
    last_name: _Column = None
    email: _Column = None


class RosterChoices(Request):
    """How to read a roster. What is left out is worked out from the file."""

    encoding: str | None = None
    columns: Columns | None = None
    skip_rows: _Rows | None = None
    new_rows: _Rows = Field(default_factory=list)
    """Those whose learner is not the owner of the account that has their name."""


class Status(StrEnum):
    """What importing a row comes to."""

    NEW = "new"
    ENROLLED = "enrolled"
    MEMBER = "member"
    OFFERED = "offered"
    DECLINED = "declined"
    LEFT = "left"


class Enrolled(BaseModel):
    id: str = Field(description="The member's. For someone who is not in the class, their offer's.")
    name: str = Field(description="The member's. For someone who is not in the class, the roster's.")
    link: str | None = Field(description="For a new account: where its learner chooses a password.")
    status: Status


class Column(BaseModel):
    number: int
    heading: str
    example: str


class PreviewRow(BaseModel):
    row: int
    name: str
    email: str | None
    skipped: bool
    problem: str | None
    status: Status | None = Field(None, description="Null if the row is skipped or has a problem.")
    by_name: bool = Field(False, description="Whether only its name led to an account. See `new_rows`.")
    has_namesake: bool = Field(False, description="Whether a new account's name is also a member's.")


class RosterPreview(BaseModel):
    encoding: str
    available: list[Column]
    columns: Columns
    rows: list[PreviewRow]
    problem: str | None = Field(description="Why an import with the same choices would be refused.")


class OfferMade(BaseModel):
    """As the class's teachers see it: nothing but what their roster said."""

    id: str
    name: str
    email: str | None
    state: OfferState
    changed_at: datetime


class OfferReceived(BaseModel):
    id: str
    class_name: str
    teachers: list[str]
    listed_name: str = Field(description="Whom the roster named. It may have meant a namesake.")
    hints_only: bool = Field(description="Whether the class allows only hints on some book.")
    teachers_see: str = TEACHERS_SEE
