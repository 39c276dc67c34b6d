"""What the clients return: the server's own fields, under the same names.

These are not the server's classes. Those would bring its tables into the caller's program, and would
refuse a value that a newer server sends.
"""

from pydantic import BaseModel, ConfigDict


class _Result(BaseModel):
    model_config = ConfigDict(frozen=True, use_attribute_docstrings=True)


class Book(_Result):
    id: str
    title: str
    filename: str
    format: str
    language: str
    status: str
    """`queued`, `processing`, `ready` or `failed`."""
    answerable: bool
    """True as soon as its text has been read, which is before it is ready."""
    progress: float
    pages: int | None
    warnings: list[str]
    error: str | None


class Section(_Result):
    id: int
    title: str
    level: int
    first_page: int
    last_page: int
    start: int = 0
    end: int | None = None


class Page(_Result):
    page: int
    """The position in the file, from 1."""
    label: str
    """The number printed on the page."""
    text: str


class Citation(_Result):
    page: int
    """The position in the file, from 1."""
    label: str
    """The number printed on the page. Cite this one."""
    quote: str
    """The page's text from `start` to `end`, word for word."""
    start: int
    end: int
    book_id: str | None = None
    """None where it can only be the book that was asked."""
    book_title: str | None = None


class Statement(_Result):
    """One sentence of an answer, checked against the book."""

    text: str
    citations: list[int]
    """The places in the answer's citations, from 0, of what supports it."""
    supported: bool
    verdict: str | None = None
    """`supported`, `contradicted`, or `beyond` if the book does not say."""


class Route(_Result):
    path: str
    """`whole_book`, `refrag` or `retrieval`."""
    reason: str


class Evidence(_Result):
    citations: list[Citation]


class Token(_Result):
    text: str


class Usage(_Result):
    """Summed over all requests to the model. What was not measured is None."""

    prompt_tokens: int | None = None
    cached_tokens: int | None = None
    """Those of the prompt that did not have to be read."""
    spliced_tokens: int | None = None
    """Those of the cached ones that came from the book's stored KV or an earlier reply."""
    completion_tokens: int | None = None


class Answer(_Result):
    id: str
    conversation_id: str
    answer: str
    found: bool
    """False when the book holds no evidence for an answer."""
    citations: list[Citation]
    """Best first."""
    sentences: list[Statement]
    """Only those that were checked."""
    unchecked: bool = False
    """True if it makes claims that could not be checked against the book."""
    notes: list[str]
    """Says so whenever text was left out, cut short or not checked."""
    route: Route
    usage: Usage


Event = Route | Evidence | Token | Answer
"""A stream gives them in this order, with any number of tokens."""
