"""A class's progress, as its teachers see it."""

from dataclasses import dataclass
from datetime import datetime
from typing import Annotated

from pydantic import BaseModel, Field

from app.classes.schemas import ReadingView


class ProgressQuery(BaseModel):
    limit: int = Field(100, ge=1, le=1000, description="How many learners.")
    offset: int = Field(0, ge=0, lt=2**31, description="How many learners to pass over, in order of name.")
    sections: int = Field(20, ge=0, le=1000, description="How many sections.")


# A page may hold tens of thousands, and a model would take several times the memory.
@dataclass(slots=True, kw_only=True)
class Marks:
    """Each exercise that was `answered` is in one of the next seven counts: the first that fits it."""

    answered: int = 0
    forgotten: Annotated[
        int, Field(description="Marked right at the first try, and missed at the latest.")
    ] = 0
    right_first: Annotated[int, Field(description="Marked right at the first try, and not `forgotten`.")] = 0
    right_later: Annotated[int, Field(description="Marked right at the latest try, but not the first.")] = 0
    right_first_or_later: Annotated[
        int, Field(description="Marked right at the latest try. An older release did not keep the first.")
    ] = 0
    claimed: Annotated[int, Field(description="Right at the latest try, by the learner's own verdict.")] = 0
    unmarked: Annotated[int, Field(description="The latest reply has no verdict.")] = 0
    missed: Annotated[int, Field(description="Wrong or only partly right at the latest try.")] = 0
    right: Annotated[int, Field(description="All that are right at the latest try, claimed or marked.")] = 0


@dataclass(slots=True, kw_only=True)
class Standing(Marks):
    """One learner's, in one reading."""

    reading_id: str
    done_at: datetime | None


class LearnerProgress(BaseModel):
    id: str
    name: str
    readings: list[Standing]


@dataclass(slots=True, kw_only=True)
class Difficulty(Marks):
    """One section's, over the whole class."""

    book_id: str
    book_title: str
    title: str
    page: int
    label: str
    learners_stuck: Annotated[
        int, Field(description="Who missed an exercise there at their latest try, or took hints.")
    ]
    attempts: int
    misses: Annotated[int, Field(description="Tries that were wrong or only partly right.")]
    questions: int


class Progress(BaseModel):
    readings: list[ReadingView]
    learners: list[LearnerProgress] = Field(description="One page of them, by name.")
    learner_count: int = Field(description="In the whole class.")
    sections: list[Difficulty] = Field(description="Over the whole class, where most are stuck first.")
