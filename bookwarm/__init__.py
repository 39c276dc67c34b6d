"""A self-hosted tutor for books. The names here are its public API, which docs/python.md describes.

The rest of the package is the command line, and the wiring that joins the service to its workers.
"""

from importlib.metadata import version

from app.errors import (
    BookwarmError,
    BusyError,
    ConflictError,
    ForbiddenError,
    InvalidInputError,
    NotFoundError,
    TooLargeError,
    UnauthenticatedError,
    UnreadableBookError,
)
from bookwarm.sdk.async_client import AsyncClient
from bookwarm.sdk.calls import AskOptions, UploadOptions
from bookwarm.sdk.client import Client
from bookwarm.sdk.in_process import open_library
from bookwarm.sdk.refusals import NoConnectionError
from bookwarm.sdk.results import (
    Answer,
    Book,
    Citation,
    Event,
    Evidence,
    Page,
    Route,
    Section,
    Statement,
    Token,
    Usage,
)

__version__ = version("bookwarm")

__all__ = [
    "Answer",
    "AskOptions",
    "AsyncClient",
    "Book",
    "BookwarmError",
    "BusyError",
    "Citation",
    "Client",
    "ConflictError",
    "Event",
    "Evidence",
    "ForbiddenError",
    "InvalidInputError",
    "NoConnectionError",
    "NotFoundError",
    "Page",
    "Route",
    "Section",
    "Statement",
    "Token",
    "TooLargeError",
    "UnauthenticatedError",
    "UnreadableBookError",
    "UploadOptions",
    "Usage",
    "__version__",
    "open_library",
]
