"""What the reading process is told, and what it tells back."""

from pathlib import Path

from pydantic import BaseModel


class ReadRequest(BaseModel):
    path: Path
    password: str | None
    max_pages: int
    memory_bytes: int
    timeout_s: float


class PageText(BaseModel):
    label: str
    text: str


class Heading(BaseModel):
    title: str
    level: int
    first_page: int
    last_page: int


class Document(BaseModel):
    title: str | None
    pages: list[PageText]
    outline: list[Heading]
    warnings: list[str]


class Report(BaseModel):
    """One line of the process's output. The last has a `document` or an `error`."""

    progress: float = 1.0
    document: Document | None = None
    error: str | None = None
