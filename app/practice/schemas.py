"""What a learner sends and gets back in practice. The API serves these as they are."""

from datetime import datetime
from typing import Annotated, Literal, Self

from pydantic import BaseModel, Field

from app.practice.tables import Exercise
from app.tutor.schemas import Citation, Request, Scope

Kind = Literal["apply", "question", "cloze", "choice", "explain", "book"]
KindWanted = Literal[Kind, "mixed"]
Verdict = Literal["right", "partly", "wrong", "unmarked"]

MAX_REPLY_CHARS = 1000
Reply = Annotated[str, Field(max_length=MAX_REPLY_CHARS, description='Empty for "I do not know".')]


class Card(BaseModel):
    """An exercise with its answer."""

    kind: Kind
    prompt: str
    expected: str = Field(description="Empty for one of the book's own, which the learner marks.")
    options: list[str] = []
    citation: Citation


class PracticeRequest(Request):
    scope: Scope | None = None
    count: int = Field(5, ge=1, le=20)
    kind: KindWanted = Field(
        "mixed",
        description="`apply` has an idea applied, compared or calculated with, and needs a language model. "
        "`question` wants a term, `explain` a reason, and `book` offers the book's own. "
        "`mixed` is mostly `apply` where it can be. "
        "`cloze` also stands in for a question or a choice that came out unfair.",
    )


class ExerciseView(BaseModel):
    """The quote holds the answer, so it comes only with the marking."""

    id: str
    book_id: str
    kind: Kind
    prompt: str
    options: list[str] = Field([], description="To choose among, by words or by letter.")
    page: int
    label: str
    attempts: int
    misses: int
    due_at: datetime | None = Field(description="Null until the first reply.")
    homework: bool = Field(False, description="Whether a teacher has set it. If so, it cannot be discarded.")

    @classmethod
    def of(cls, exercise: Exercise, *, homework: bool = False) -> Self:
        return cls.model_validate(exercise.citation | exercise.model_dump() | {"homework": homework})


class PracticeSet(BaseModel):
    exercises: list[ExerciseView] = Field(description="In the book's order.")
    notes: list[str] = Field(description="Says so when there are fewer than were asked for.")


class Attempt(Request):
    reply: Reply
    attempts: int | None = Field(
        None, ge=0, description="The exercise's `attempts` as last seen, so that a resent reply counts once."
    )


class Feedback(BaseModel):
    verdict: Verdict = Field(description="`unmarked` if there is no key, or the reply could not be checked.")
    unmarked_because: str | None = Field(None, description="If it is `unmarked`: why, in plain words.")
    feedback: str
    expected: str = Field(description="Empty after a miss, as is the quote, if the book is hints-only.")
    citation: Citation
    evidence: list[Citation] = Field([], description="If it is `unmarked`: what the book says on the matter.")


class Marking(Feedback):
    due_at: datetime = Field(description="When the exercise comes up for review.")


class OwnVerdict(Request):
    verdict: Literal["right", "wrong"]
