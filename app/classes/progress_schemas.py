"""A class's progress, as its teachers see it."""

from datetime import datetime

from pydantic import BaseModel, Field

from app.classes.schemas import ReadingView


class Standing(BaseModel):
    """One learner's, in one reading."""

    reading_id: str
    done_at: datetime | None
    answered: int
    right: int = Field(description="At the latest try.")
    claimed: int = Field(description="How many of `right` the learner marked themselves.")


class LearnerProgress(BaseModel):
    id: str
    name: str
    readings: list[Standing]


class Difficulty(BaseModel):
    """One section's, over the whole class."""

    book_id: str
    book_title: str
    title: str
    page: int
    label: str
    learners_stuck: int = Field(
        description="Who missed an exercise there at their latest try, or took hints."
    )
    attempts: int
    misses: int
    questions: int


class Progress(BaseModel):
    readings: list[ReadingView]
    learners: list[LearnerProgress]
    sections: list[Difficulty] = Field(description="Where most are stuck first.")
