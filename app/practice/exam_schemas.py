"""Mock exams, as clients send and see them."""

from datetime import datetime
from typing import Annotated

from pydantic import BaseModel, Field

from app.db import now
from app.practice.schemas import Feedback, Kind, Reply
from app.runtime.clock import MadeAt
from app.tutor.schemas import Request


class ExamRequest(Request):
    sections: list[Annotated[int, Field(ge=1, le=2**31)]] = Field(
        [], max_length=100, description="Ids from the outline. By default, the whole book."
    )
    count: int = Field(10, ge=1, le=40)


class ExamQuestion(BaseModel):
    kind: Kind
    prompt: str
    options: list[str]
    part: str = Field(description="The title of the chosen section that it is from.")
    reply: str | None = Field(None, description="As it was last saved, or handed in.")
    replied_at: datetime | None = Field(None, description="The `at` of the latest save.")
    marking: Feedback | None = Field(None, description="Once the exam has been handed in.")
    self_marked: bool = Field(False, description="Whether the marking's verdict is the learner's own.")


class ExamView(BaseModel):
    id: str
    book_id: str
    questions: list[ExamQuestion]
    score: float | None = Field(description="A right answer counts 1, and one that is partly right a half.")
    out_of: int | None = Field(
        None, description="How many replies were marked: the most that `score` could be."
    )
    unmarked: int | None = Field(None, description="How many could not be checked, and so count neither way.")
    self_marked: int | None = Field(
        None, description="How many of the verdicts in `score` are the learner's."
    )
    notes: list[str] = Field([], description="Says so while the caller's homework holds anything back.")
    created_at: datetime
    finished_at: datetime | None


class ExamReply(Request):
    reply: Reply
    at: MadeAt = Field(default_factory=now)


class ExamReplies(Request):
    replies: list[Reply] | None = Field(
        None, description="One for each question, in order. By default, those that were saved."
    )
