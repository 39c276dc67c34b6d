"""What a learner sends and gets back. The API serves these as they are."""

from typing import Annotated, Literal, Self

from pydantic import BaseModel, ConfigDict, Field, computed_field, field_validator, model_validator

from app.books.shelf import LoadedBook
from app.books.spans import Span
from app.clean_text import storable
from app.index.book_index import Sentence
from app.library.language import language_of
from app.telemetry.tables import PathName
from models.refrag.card import Expander

Task = Literal["question", "summary", "contents", "quiz", "lesson", "continue", "plan"]
Mode = Literal["answer", "explain", "hint"]
Verdict = Literal["supported", "contradicted", "beyond"]
Marking = Literal["right", "partly", "wrong"]
Control = Literal["skeleton", "key_words"]

MAX_QUESTION_CHARS = 4000
MOST_EVIDENCE_SCALE = 100
_Position = Annotated[int, Field(ge=1, le=2**31)]


class Request(BaseModel):
    # A misspelt `scope` that was ignored would be answered from the wrong pages.
    model_config = ConfigDict(extra="forbid")


class Scope(Request):
    """A part of the book: one section of its outline, or a run of pages."""

    model_config = ConfigDict(frozen=True)

    section: _Position | None = None
    pages: tuple[_Position, _Position] | None = Field(
        None, description="First and last, by position in the file."
    )

    @model_validator(mode="after")
    def _exactly_one(self) -> Self:
        if (self.section is None) == (self.pages is None):
            raise ValueError('give either {"section": id} or {"pages": [first, last]}')
        return self


def span_of(book: LoadedBook, scope: Scope | None) -> Span:
    """The whole book if there is no scope. Raises if the book has no such part."""
    if scope and scope.pages:
        return book.span_of_pages(*scope.pages)
    return book.span_of_section(scope.section) if scope and scope.section else book.whole


class RefragOptions(Request):
    """For comparing the refrag path's variants. By default the server chooses by what was measured."""

    model_config = ConfigDict(frozen=True)

    adapter: str | None = Field(None, max_length=100, description="An adapter's name.")
    expander: Expander | None = Field(None, description="What chooses the evidence.")
    layout: Literal["appended", "in_place"] = Field(
        "appended", description="`in_place` reads the compressed book again for every question."
    )
    control: Control | None = Field(
        None, description="For admins: the headings and page numbers alone, or with key words for vectors."
    )
    vectors_of: str | None = Field(
        None, max_length=64, description="For admins, as a control: the id of a book whose vectors are sent."
    )

    @model_validator(mode="after")
    def _one_variant(self) -> Self:
        if sum([self.layout == "in_place", self.control is not None, self.vectors_of is not None]) > 1:
            raise ValueError("give only one of `control`, `vectors_of` and the `in_place` layout")
        return self


class OpenRequest(Request):
    scope: Scope | None = None
    path: PathName | None = Field(None, description="Forces a path. One that cannot serve is a 409.")
    refrag: RefragOptions = RefragOptions()
    page: _Position | None = Field(
        None,
        description='The page on screen, by position in the file, for "this page" and "this chapter". '
        "The book's KV is stored from there outwards.",
    )

    @model_validator(mode="after")
    def _options_need_their_path(self) -> Self:
        if self.refrag != RefragOptions() and self.path != "refrag":
            raise ValueError('`refrag` options need "path": "refrag"')
        return self

    @property
    def controls(self) -> list[str]:
        """The fields that are set and are for measuring, not for learning."""
        return [name for name in ("control", "vectors_of") if getattr(self.refrag, name) is not None]


class Selected(Request):
    """Words that the learner has selected, as their viewer gives them."""

    text: str = Field(min_length=1, max_length=MAX_QUESTION_CHARS)
    page: _Position | None = Field(None, description="Where they begin, by position in the file.")
    before: str = Field(
        "", max_length=200, description="The words just before them, in case the page has them twice."
    )


class Question(OpenRequest):
    question: str
    task: Task | None = Field(
        None,
        description="By default, it is read from the question's wording. `lesson` begins one on the scope, "
        "and `continue` takes the conversation's lesson a step further.",
    )
    mode: Mode = Field("answer", description="`explain` uses plain words; `hint` withholds the answer.")
    offset: int | None = Field(
        None,
        ge=0,
        le=2**31,
        description="Where in the text of `page` the learner is, such as a section's `start`. It tells apart "
        "sections that share the page. By default it is the page's end.",
    )
    selection: Selected | None = None
    conversation_id: str | None = Field(None, max_length=64)
    max_tokens: int | None = Field(None, ge=1, le=4096, description="By default, the tutor sets the length.")
    temperature: float = Field(0.0, ge=0, le=2)
    stream: bool = False
    without_book: bool = Field(
        False, description="For admins, as a control: the decoder is shown nothing of the book."
    )
    evidence_scale: float | None = Field(
        None,
        ge=0.1,
        le=MOST_EVIDENCE_SCALE,
        description="For admins, as a control: multiplies the budget of evidence.",
    )
    without_counting: bool = Field(
        False,
        description="For admins, as a control: the decoder says where a subject comes up, and how often.",
    )
    afresh: bool = Field(
        False, description="For admins, as a control: the decoder reads the evidence, and splices none of it."
    )

    @model_validator(mode="after")
    def _control_needs_its_path(self) -> Self:
        if self.without_book and self.path != "retrieval":
            raise ValueError('`without_book` needs "path": "retrieval"')
        return self

    @property
    def controls(self) -> list[str]:
        own = ("without_book", "evidence_scale", "without_counting", "afresh")
        return [*super().controls, *(name for name in own if getattr(self, name))]

    @field_validator("question")
    @classmethod
    def _within_limits(cls, question: str) -> str:
        if len(question) > MAX_QUESTION_CHARS:
            raise ValueError(f"the question is too long: the limit is {MAX_QUESTION_CHARS:,} characters")
        if not (question := storable(question).strip()):
            raise ValueError("the question is empty; write what you want to know")
        return question


class Opening(BaseModel):
    path: PathName = Field(description="The path that questions take once the prefix is warm.")
    reason: str
    state: Literal["warming", "warm", "failed"]
    progress: float
    seconds_left: float | None = Field(None, description="While warming: by the calibration, if nobody asks.")
    error: str | None = None
    stored: float = Field(
        0.0,
        description="From 0 to 1: the share of the book whose KV is kept. Questions need not wait for it.",
    )
    storing: bool = Field(False, description="Whether the book is open and `stored` is going to grow.")


class Drafted(BaseModel):
    reading: bool = Field(description="False if this server ignores drafts, so that no more need be sent.")


class Citation(BaseModel):
    page: int = Field(description="The position in the file, from 1.")
    label: str = Field(description="The number printed on the page.")
    quote: str = Field(description="The page's text from `start` to `end`, counted in code points.")
    start: int
    end: int
    header: int | None = Field(
        None, description="For a table's row: its header's place in `citations`, from 0."
    )
    picture: str | None = Field(
        None, description="The address of the figure or the formula that it is about."
    )
    book_id: str | None = Field(None, description="Null where it can only be the book that was asked.")
    book_title: str | None = None

    @classmethod
    def of(cls, quote: Sentence) -> Self:
        return cls(
            page=quote.page,
            label=quote.label,
            quote=quote.text,
            start=quote.start,
            end=quote.end,
            book_id=quote.book_id or None,
        )

    @classmethod
    def of_page(cls, page: int, label: str) -> Self:
        """It says where to look, and quotes nothing."""
        return cls(page=page, label=label, quote="", start=0, end=0)

    def as_sentence(self) -> Sentence:
        return Sentence(self.page, self.start, self.end, self.label, self.quote, book_id=self.book_id or "")


class Statement(BaseModel):
    """One sentence of an answer."""

    text: str = Field(description="The answer from `start` to `end`, counted in code points.")
    start: int
    end: int
    citations: list[int] = Field(description="The places in `citations`, from 0, of what supports it.")
    supported: bool
    verdict: Verdict | None = Field(
        None,
        description="`contradicted` if the book says otherwise, and `beyond` if it does not say. "
        "A stored answer may have none.",
    )
    parts: list["Statement"] = Field(
        [], description="Its clauses, each in this same form, if the book supports some and not others."
    )
    checked: bool = Field(
        True,
        description="False only in an answer that an earlier release stored, having compared nothing but "
        "words. Its `supported`, `verdict` and `citations` are then not to be believed.",
    )


class Equation(BaseModel):
    """Arithmetic in an answer, which the calculator has done again."""

    text: str = Field(description="The answer from `start` to `end`, counted in code points.")
    start: int
    end: int
    holds: bool
    value: str = Field(description="What the calculator gets.")


class LessonPlace(BaseModel):
    """Where a conversation's lesson stands."""

    title: str
    step: int = Field(description="From 1.")
    steps: int
    finished: bool = False
    exhibit: int | None = Field(
        None, description="The place in `citations`, from 0, of this step's example, figure or formula."
    )


class Covered(BaseModel):
    """The pages that an answer was drawn from."""

    first_page: int
    last_page: int
    title: str | None = Field(description="A section's title or the printed pages. Null for the whole book.")


class Evidence(BaseModel):
    citations: list[Citation]


class Token(BaseModel):
    text: str


class Route(BaseModel):
    path: PathName
    reason: str
    scope_tokens: int
    ceiling_tokens: int


class Usage(BaseModel):
    prompt_tokens: int | None = None
    cached_tokens: int | None = Field(None, description="Those of the prompt that did not have to be read.")
    spliced_tokens: int | None = Field(
        None, description="Those of the cached ones that came from the book's stored KV or an earlier reply."
    )
    completion_tokens: int | None = None


class Timings(BaseModel):
    search_ms: float | None = None
    queue_ms: float | None = None
    prefill_ms: float | None = None
    first_decode_ms: float | None = None
    ttft_ms: float | None = Field(
        None, description="From the request's arrival to the first text, search included."
    )
    total_ms: float | None = None


class Answer(BaseModel):
    id: str
    conversation_id: str
    answer: str
    found: bool = Field(description="False when the book holds no evidence for an answer.")
    citations: list[Citation] = Field(description="Best first.")
    sentences: list[Statement] = Field(
        [], description="Those that were checked. Empty for a reply that makes no claims, such as a hint."
    )
    unchecked: bool = Field(
        False, description="Whether it makes claims that could not be checked. A note says which, and why."
    )
    notes: list[str] = Field(description="Says so whenever text was left out, cut short or not checked.")
    cut_short: bool = Field(False, description="Whether it was stopped at its limit of tokens.")
    marking: Marking | None = Field(
        None, description="The verdict on what the learner stated or worked out. Null if there is none."
    )
    asks: bool = Field(False, description="Whether it ends with a question for the learner to answer.")
    equations: list[Equation] = []
    lesson: LessonPlace | None = Field(None, description="Set on every reply for as long as a lesson lasts.")
    task: Task = "question"
    mode: Mode = "answer"
    scope: Covered | None = None
    method: str = Field("open", description="Always `open`.")
    route: Route
    usage: Usage
    timings: Timings

    @computed_field  # type: ignore[prop-decorator]
    @property
    def language(self) -> str | None:
        """The answer's, as an ISO 639 code. Null if it is too short to tell."""
        return language_of(self.answer)


Event = Route | Evidence | Token | Answer
"""In this order, with any number of tokens."""
