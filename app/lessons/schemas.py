"""A plan, as clients send and see it."""

from datetime import date
from typing import Annotated, Literal

from pydantic import BaseModel, Field

from app.tutor.schemas import Request

Activity = Literal["review", "learn", "practise"]


class NewPlan(Request):
    exam_on: date
    sections: list[Annotated[int, Field(ge=1, lt=2**31)]] = Field(
        [],
        max_length=1000,
        description="What the exam covers, as ids in the outline. Empty for the whole book.",
    )


class Task(BaseModel):
    do: Activity = Field(
        description="`review` the exercises that are due, take a lesson, or do new exercises."
    )
    section: int | None = Field(description="Null for a review, and in a book that has no outline.")
    pages: tuple[int, int] | None = Field(None, description="Its first and last, by position in the file.")
    title: str
    why: str
    minutes: int = Field(description="An estimate.")


class PlanView(BaseModel):
    exam_on: date
    sections: list[int]
    days_left: int = Field(description="0 on the day of the exam, and less after it.")
    mastered: int
    of: int = Field(
        description="How many sections the exam covers, counting only those that teach something."
    )
    today: list[Task] = Field(description="In order.")
    note: str | None = Field(
        description="Says so when there is too much for the days left, or nothing to do."
    )
