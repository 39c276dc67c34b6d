"""What the reading process is told, and what it tells back."""

from pathlib import Path

from pydantic import BaseModel, ConfigDict

from app.library.kinds import BookFormat, Verdict
from app.library.marks import Mark

COVER = "cover.jpg"
PICTURES = "pictures"
UNLOCKED = "unlocked.pdf"
"""A copy of a PDF that needs a password, without the need."""


class OcrEngine(BaseModel, frozen=True):
    program: str
    version: str
    languages: tuple[str, ...]
    """The candidates, of which each book gets the one that reads it best."""


class ReadRequest(BaseModel):
    path: Path
    format: BookFormat
    workspace: Path
    """A folder that outlasts the process, for `COVER`, `PICTURES`, `UNLOCKED` and what OCR has read."""
    password: str | None
    max_pages: int
    memory_bytes: int
    timeout_s: float
    ocr: OcrEngine | None
    ocr_turn_s: float
    """After this much OCR the process pauses. The next one goes on where it stopped."""
    in_parts: bool = False
    """Whether a pause is to give the book as far as it has been read."""
    encoding: str | None = None
    """Of a text file. By default it is detected."""
    libreoffice: str | None = None
    """The program, if there is one."""


class PageText(BaseModel):
    model_config = ConfigDict(ser_json_bytes="base64", val_json_bytes="base64")

    label: str
    text: str
    verdict: Verdict = Verdict.TEXT
    ocr: bool = False
    boxes: bytes | None = None
    """As `app.library.boxes` packs them. None where the format has no fixed layout."""
    marks: list[Mark] = []


class Heading(BaseModel):
    """What becomes an `app.library.tables.Section`."""

    title: str
    level: int
    first_page: int
    last_page: int
    start: int = 0
    heading_end: int = 0
    end: int | None = None
    top: float | None = None


class Document(BaseModel):
    title: str | None
    pages: list[PageText]
    outline: list[Heading]
    warnings: list[str]
    pages_read: int | None = None
    """If OCR has more to do: how many of the first pages it is done with."""


class Report(BaseModel):
    """One line of the process's output. The last sets the fields after `progress` that apply."""

    progress: float = 1.0
    document: Document | None = None
    error: str | None = None
    paused: bool = False
    disk_full: bool = False


class ReadingPausedError(Exception):
    """The book has had its turn at OCR, and others may be waiting. Nothing that was read is lost."""

    def __init__(self, document: Document | None = None) -> None:
        super().__init__()
        self.document = document
        """The book so far, if that was asked for and it has any text."""
