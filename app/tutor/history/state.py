"""Where a conversation stands: the question that awaits an answer, and the lesson or quiz under way."""

from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Self

from pydantic import BaseModel, ConfigDict

from app.books.spans import Span
from app.index.book_index import Sentence
from app.tutor.history.tables import Turn
from app.tutor.schemas import Citation, LessonPlace, Marking


class _Stored(BaseModel):
    model_config = ConfigDict(frozen=True)

    def but(self, **changes: object) -> Self:
        return self.model_copy(update=changes)


class Part(_Stored):
    """A `Span`, as it is stored."""

    first_page: int
    last_page: int
    title: str | None
    start: int = 0
    end: int | None = None

    @classmethod
    def of(cls, span: Span) -> Self:
        first, last = span.pages[0], span.pages[-1]
        return cls(first_page=first, last_page=last, title=span.title, start=span.start, end=span.end)

    @property
    def span(self) -> Span:
        return Span(range(self.first_page, self.last_page + 1), self.title, self.start, self.end)


class OpenQuestion(_Stored):
    """Its key is fixed when it is opened, and so before any reply to it is seen."""

    prompt: str
    answer: str = ""
    quote: Citation | None = None
    """The book's words for the answer. Only a question that the tutor has set has them."""
    topic: str = ""
    """What to search for, if that is not the prompt."""
    method: str = ""
    """A calculation's method, and then its steps without their values."""
    steps: tuple[str, ...] = ()
    hints: int = 0
    is_markable: bool = True
    """False if `answer` is only one of many that would do."""

    @property
    def is_learners(self) -> bool:
        """Whether it is a problem that the learner has brought, for hints."""
        return self.quote is None


class Lesson(_Stored):
    part: Part
    title: str
    steps: int
    step: int = -1
    """From 0."""
    at: tuple[int, int] | None = None
    """The page and the offset at which that step begins. A book that is read again may be cut anew."""
    revising: bool = False
    """Whether all of it was known when it began, so that no step is skipped."""
    language: str = ""
    """The one in which it was asked for, if that was not the book's."""
    missed: bool = False
    """Whether this step has been explained a second time."""
    asked: int = 0
    right: int = 0
    """Of the steps whose first question was answered."""
    finished: bool = False

    def among(self, starts: Sequence[tuple[int, int]]) -> "Lesson":
        """At the step that has its words, of those that begin at these places."""
        if not (self.at and starts):
            return self
        return self.but(step=max(0, bisect_right(starts, self.at) - 1), steps=len(starts))

    @property
    def place(self) -> LessonPlace:
        return LessonPlace(title=self.title, step=self.step + 1, steps=self.steps, finished=self.finished)


class Quiz(_Stored):
    part: Part
    subject: str = ""
    asked: tuple[str, ...] = ()


class State(_Stored):
    open: OpenQuestion | None = None
    lesson: Lesson | None = None
    quiz: Quiz | None = None

    @classmethod
    def after(cls, history: Sequence[Turn]) -> "State":
        state = cls.model_validate(history[-1].state or {}) if history else cls()
        return cls() if state.lesson and state.lesson.finished else state

    def stored(self) -> dict[str, Any] | None:
        return self.model_dump(mode="json", exclude_defaults=True) or None

    @property
    def awaits_reply(self) -> bool:
        return bool(self.open or self.lesson or self.quiz)

    def after_aside(self) -> "State":
        """A lesson outlasts a question on the side. A quiz or a run of hints ends with one."""
        return self if self.lesson else State()


@dataclass(frozen=True)
class Tried:
    """A reply to one of the tutor's questions, for the learner's record."""

    question: OpenQuestion
    verdict: Marking


@dataclass(frozen=True)
class Move:
    """What a reply does to its conversation."""

    state: State
    marking: Marking | None = None
    asks: bool = False
    exhibit: Sentence | None = None
    """The one of the reply's quotes that is shown beside a lesson's step."""
