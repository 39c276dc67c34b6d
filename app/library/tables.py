from collections.abc import Sequence
from datetime import datetime
from enum import StrEnum
from typing import Any, Literal

from sqlalchemy import JSON, BigInteger, Integer
from sqlmodel import Field, Relationship, SQLModel

from app.db import new_id, now, text_enum
from app.db.hiding import Hideable
from app.library.gaps import GAP
from app.library.kinds import ENGLISH, LOCKED, BookFormat, Verdict
from app.library.notation import unread_parts
from app.library.reading.formats import without_suffix
from app.library.rows import header_over

BookStatus = Literal["queued", "processing", "ready", "failed"]

_LONG: Any = BigInteger().with_variant(Integer, "sqlite")


class StageName(StrEnum):
    """In the order in which they run."""

    TEXT = "text"
    TOKENS = "tokens"
    LEXICAL = "lexical"
    DENSE = "dense"
    REFRAG = "refrag"


ESSENTIAL_STAGES = (StageName.TEXT, StageName.TOKENS, StageName.LEXICAL)
"""A book is answerable once these are done. The others improve it."""

VECTORS_WANTED = "wanted"
"""Stands as the refrag stage's recipe from when someone asks for its vectors until they are made."""

_LOST_WITHOUT = {
    StageName.DENSE: "Search is by keywords only",
    StageName.REFRAG: "The refrag path is unavailable",
}


class StageState(StrEnum):
    PENDING = "pending"
    RUNNING = "running"
    DONE = "done"
    SKIPPED = "skipped"
    FAILED = "failed"


UNFINISHED = (StageState.PENDING, StageState.RUNNING)


class Stage(SQLModel, table=True):
    __tablename__ = "stages"

    book_id: str = Field(foreign_key="books.id", ondelete="CASCADE", primary_key=True)
    name: StageName = Field(sa_type=text_enum(StageName), primary_key=True)
    state: StageState = Field(default=StageState.PENDING, sa_type=text_enum(StageState), index=True)
    progress: float = 0.0
    attempts: int = 0
    claim: str = ""
    """Changes whenever the stage is taken, so that only the latest attempt can write."""
    recipe: str | None = None
    """Names the code and models that made the stage's output. None until it has made any."""
    device: str | None = None
    error: str | None = None
    started_at: datetime | None = None
    finished_at: datetime | None = None
    retry_at: datetime | None = None
    """After an attempt that failed, the next does not begin before this."""

    @property
    def keeps_old_text(self) -> bool:
        """Whether a book that had been read could not be read again. It goes on as it was."""
        return self.name == StageName.TEXT and self.state == StageState.FAILED and self.recipe is not None


class Book(Hideable, table=True):
    __tablename__ = "books"

    id: str = Field(default_factory=new_id, primary_key=True)
    sha256: str = Field(unique=True)
    """Of the file, and then any owner's id: each owner has their own copy, and learns nothing of others'."""
    owner_id: str | None = Field(default=None, index=True)
    """The teacher or learner who uploaded it. None for one of the library's own."""
    filename: str
    size_bytes: int = Field(sa_type=_LONG)
    format: BookFormat = Field(default=BookFormat.PDF, sa_type=text_enum(BookFormat))
    encoding: str | None = None
    """Of a text file, if the upload named one."""
    given_title: str | None = None
    file_title: str | None = None
    pages: int | None = None
    pages_read: int | None = None
    """Set only for a book that could be asked before OCR had finished: how far that has got."""
    tokens: int | None = None
    language: str = ENGLISH
    """An ISO 639 code."""
    has_cover: bool = False
    text_key: str = ""
    """Names the text by its content. Whatever is made from the text is stale when this changes."""
    reading_warnings: list[str] = Field(default_factory=list, sa_type=JSON)
    created_at: datetime = Field(default_factory=now, index=True)

    stages: list[Stage] = Relationship(cascade_delete=True, sa_relationship_kwargs={"lazy": "joined"})
    """Read in the same statement as the book, so that no deletion or rereading can come between."""

    def stage(self, name: StageName) -> Stage:
        return next(stage for stage in self.stages if stage.name == name)

    @property
    def title(self) -> str:
        return self.given_title or self.file_title or without_suffix(self.filename) or "Untitled"

    @property
    def file_digest(self) -> str:
        return self.sha256.partition(" ")[0]

    @property
    def answerable(self) -> bool:
        """It stays so while an index is being rebuilt."""
        return self.pages_read is not None or all(self.stage(name).recipe for name in ESSENTIAL_STAGES)

    @property
    def unread_note(self) -> str | None:
        if self.pages_read is None or self.pages_read == self.pages:
            return None
        reached = f"has got to page {self.pages_read} of {self.pages}" if self.pages_read else "has begun"
        return f"This book is still being read: the reading of its scans and pictures {reached}."

    @property
    def error(self) -> str | None:
        essential = (self.stage(name) for name in ESSENTIAL_STAGES)
        failed = (
            stage for stage in essential if stage.state == StageState.FAILED and not stage.keeps_old_text
        )
        return next((stage.error for stage in failed), None)

    @property
    def needs_password(self) -> bool:
        return (self.stage(StageName.TEXT).error or "").startswith(LOCKED)

    @property
    def status(self) -> BookStatus:
        if self.error:
            return "failed"
        if not any(stage.state in UNFINISHED for stage in self.stages):
            return "ready"
        return "processing" if any(stage.started_at for stage in self.stages) else "queued"

    @property
    def progress(self) -> float:
        if self.status == "ready":
            return 1.0
        return sum(stage.progress for stage in self.stages) / len(self.stages)

    @property
    def warnings(self) -> list[str]:
        losses = [
            f"{loss}. {self.stage(name).error}"
            for name, loss in _LOST_WITHOUT.items()
            if self.stage(name).state == StageState.FAILED
        ]
        if (text := self.stage(StageName.TEXT)).keeps_old_text:
            losses.append(f"The book could not be read again, so it keeps the text that it had. {text.error}")
        delays = [
            f"The {stage.name} stage will be tried again: {stage.error}."
            for stage in self.stages
            if stage.state == StageState.PENDING and stage.error
        ]
        return [*filter(None, [self.unread_note]), *self.reading_warnings, *losses, *delays]


class Discard(SQLModel, table=True):
    """An id whose files are to be removed: a deleted book's, or an upload's unless it becomes a book."""

    __tablename__ = "discards"

    book_id: str = Field(primary_key=True)
    due_at: datetime = Field(default_factory=now)


class Page(SQLModel, table=True):
    __tablename__ = "pages"

    book_id: str = Field(foreign_key="books.id", ondelete="CASCADE", primary_key=True)
    page: int = Field(primary_key=True)
    """The position in the file, from 1."""
    label: str
    """The number printed on the page."""
    text: str
    verdict: Verdict = Field(default=Verdict.TEXT, sa_type=text_enum(Verdict))
    ocr: bool = False
    """Whether OCR read the text."""
    tokens: int | None = None
    """Of `running_text`, by the decoder's tokenizer."""
    marks: list[dict[str, Any]] = Field(default_factory=list, sa_type=JSON)
    """Each is an `app.library.marks.Mark`."""

    @property
    def unread(self) -> list[str]:
        return unread_parts(self.text)

    @property
    def running_text(self) -> str:
        """The page as the decoder reads it, ready to be joined to the next."""
        return f"{self.text}\n" if self.text else ""


class PageBoxes(SQLModel, table=True):
    """Where each character of a PDF page's text is drawn. Apart from `Page`, which is held in memory."""

    __tablename__ = "page_boxes"

    book_id: str = Field(foreign_key="books.id", ondelete="CASCADE", primary_key=True)
    page: int = Field(primary_key=True)
    packed: bytes


class Passage(SQLModel, table=True):
    """A span of one page's text. Row n of each search index belongs to the passage with ordinal n."""

    __tablename__ = "passages"

    book_id: str = Field(foreign_key="books.id", ondelete="CASCADE", primary_key=True)
    ordinal: int = Field(primary_key=True)
    page: int
    start_offset: int
    end_offset: int
    listing: bool = False
    """Whether it is part of a table of contents or an index, which names topics and explains none."""

    def text_in(self, pages: Sequence[Page]) -> str:
        return pages[self.page - 1].text[self.start_offset : self.end_offset]

    def as_searched(self, pages: Sequence[Page]) -> str:
        """If it starts within a table, after that table's header. A gap is no word of the book's."""
        page = pages[self.page - 1].text
        header = header_over(page, self.start_offset)
        return GAP.sub("", (f"{page[slice(*header)]}\n" if header else "") + self.text_in(pages))


class Section(SQLModel, table=True):
    __tablename__ = "sections"

    book_id: str = Field(foreign_key="books.id", ondelete="CASCADE", primary_key=True)
    id: int = Field(primary_key=True)
    """The place in the book's outline, from 1."""
    title: str
    level: int
    first_page: int
    last_page: int
    start: int = 0
    """An offset into the first page's text."""
    heading_end: int = 0
    """The heading, with its number, runs from `start` to here. It is empty if the title is not printed."""
    end: int | None = None
    """An offset into the last page's text. None for all of it."""
    top: float | None = None
    """In a PDF, how far down its page it starts, from 0 to 1."""
