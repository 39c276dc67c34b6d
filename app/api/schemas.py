"""How stored rows look to clients. The tutor's own requests and replies are in `app.tutor.schemas`."""

from collections.abc import Mapping
from datetime import datetime

from pydantic import BaseModel, ConfigDict, Field, computed_field, field_validator

from app.calibration.advice import advise
from app.calibration.findings import Depth, Findings
from app.decoders.protocol import CacheUse
from app.library.kinds import BookFormat, Verdict
from app.library.language import language_of
from app.library.marks import Mark
from app.library.tables import Book, BookStatus, StageName, StageState
from app.telemetry.tables import Outcome, PathName, Rating, RequestRecord
from app.tutor.schemas import (
    Citation,
    Covered,
    Equation,
    LessonPlace,
    Marking,
    Mode,
    Route,
    Selected,
    Statement,
    Task,
    Timings,
    Usage,
)
from app.tutor.warming.warmer import HeldPrefix


class _View(BaseModel):
    model_config = ConfigDict(from_attributes=True)


class StageView(_View):
    name: StageName
    state: StageState
    progress: float
    device: str | None
    error: str | None
    started_at: datetime | None
    finished_at: datetime | None


class BookView(_View):
    id: str
    title: str
    filename: str
    format: BookFormat
    language: str = Field(description="An ISO 639 code, known once the text has been read.")
    has_cover: bool
    status: BookStatus
    answerable: bool = Field(
        description="True as soon as the text and its keyword index exist, or a scan's first pages."
    )
    progress: float
    pages: int | None
    tokens: int | None
    warnings: list[str]
    error: str | None
    needs_password: bool = Field(False, description="If so, retry it with its `password`.")
    stages: list[StageView]
    restricted: bool = False
    owner_id: str | None = Field(None, description="The teacher or learner whose book it is.")
    created_at: datetime

    @classmethod
    def of(cls, book: Book, restricted_ids: set[str]) -> "BookView":
        return cls.model_validate(book).model_copy(update={"restricted": book.id in restricted_ids})

    @field_validator("stages")
    @classmethod
    def _in_running_order(cls, stages: list[StageView]) -> list[StageView]:
        return sorted(stages, key=lambda stage: list(StageName).index(stage.name))


class SectionView(_View):
    id: int
    title: str
    level: int
    first_page: int
    last_page: int
    start: int = Field(0, description="Where its heading begins in the first page's text, in code points.")
    end: int | None = Field(
        None, description="Where it ends in the last page's text. Null at that page's end."
    )
    top: float | None = Field(None, description="In a PDF: how far down its page it begins, from 0 to 1.")


class PageSummary(_View):
    page: int
    label: str
    verdict: Verdict = Field(description="What the file holds for the page, whether or not OCR then read it.")
    ocr: bool = Field(description="Whether OCR read the text.")
    unread: list[str] = Field([], description='The parts of it that could not be read, such as "a chart".')


class PageView(PageSummary):
    text: str
    marks: list[Mark] = Field(
        [], description="Spans of the text that are pictures, formulas, code, stressed or not read."
    )


class RectangleView(_View):
    """In fractions of the page as it is displayed, cropped and rotated, from its top left corner."""

    x: float
    y: float
    width: float
    height: float


class HighlightView(BaseModel):
    page: int
    rectangles: list[RectangleView] = Field(description="One for each printed line. Only a PDF has any.")


class TurnView(_View):
    id: str
    question: str
    selection: Selected | None = None
    answer: str
    found: bool
    citations: list[Citation]
    sentences: list[Statement]
    notes: list[str]
    marking: Marking | None = None
    asks: bool = False
    equations: list[Equation] = []
    lesson: LessonPlace | None = None
    task: Task
    mode: Mode
    scope: Covered | None
    created_at: datetime
    route: Route | None = None
    timings: Timings | None = None
    rating: Rating | None = None

    @computed_field  # type: ignore[prop-decorator]
    @property
    def language(self) -> str | None:
        """The answer's, as an ISO 639 code. Null if it is too short to tell."""
        return language_of(self.answer)


class ConversationView(_View):
    id: str
    book_id: str
    title: str = Field(description="Its first question.")
    created_at: datetime
    last_asked_at: datetime | None = None
    lesson: LessonPlace | None = Field(None, description="Where its lesson stands, if it ends in one.")


class Transcript(ConversationView):
    turns: list[TurnView]


class RatingRequest(BaseModel):
    model_config = ConfigDict(extra="forbid")

    rating: Rating | None = Field(description="Null takes a rating back.")


class RequestView(_View):
    id: str
    created_at: datetime
    request_id: str | None
    user_id: str = Field(description="Empty beside an unanswered question, and after an erasure.")
    user_name: str | None = None
    book_id: str
    book_title: str | None = Field(None, description="Null if the book has been deleted.")
    model: str
    outcome: Outcome
    error: str | None
    found: bool | None
    rating: Rating | None
    task: Task | None
    mode: Mode | None
    preferred_path: PathName | None
    cache_hit: bool | None
    route: Route | None = Field(description="Null for a request that ended before a path was chosen.")
    usage: Usage
    timings: Timings

    @classmethod
    def of(cls, record: RequestRecord, names: Mapping[str, str] = {}) -> "RequestView":
        """`names` are of books and users, by id."""
        named = {"book_title": names.get(record.book_id), "user_name": names.get(record.user_id)}
        flat = record.model_dump() | named
        return cls.model_validate(
            flat | {"route": flat if record.path else None, "usage": flat, "timings": flat}
        )


class RequestPage(BaseModel):
    items: list[RequestView]
    total: int


class HeldView(HeldPrefix):
    book_title: str | None


class CacheView(CacheUse):
    books: list[HeldView] = Field(description="What is open, or was prepared ahead, most recent first.")


class CalibrationRequest(BaseModel):
    model_config = ConfigDict(extra="forbid")

    depth: Depth = Field(
        "standard", description="`full` can take many minutes, and on a paid API costs money."
    )


class CalibrationView(Findings):
    advice: list[str]

    @classmethod
    def of(cls, found: Findings) -> "CalibrationView":
        return cls(**dict(found), advice=advise(found))
