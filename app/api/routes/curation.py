from fastapi import APIRouter
from pydantic import BaseModel, ConfigDict, Field

from app.access.books import Audience
from app.accounts.tables import Role
from app.api.dependencies import Admin, App, ManagedBook, Teacher
from app.api.schemas import BookView
from app.tutor.schemas import OpenRequest, Route

router = APIRouter(prefix="/books/{book_id}", tags=["books"])


class Renaming(BaseModel):
    model_config = ConfigDict(extra="forbid")

    title: str


class Retry(BaseModel):
    model_config = ConfigDict(extra="forbid")

    password: str | None = None
    encoding: str | None = Field(None, description="Has a text file read again in it, such as windows-1250.")


@router.patch("")
def rename_book(app: App, book: ManagedBook, renaming: Renaming) -> BookView:
    """Give a book another title."""
    return BookView.of(app.core.library.rename(book.id, renaming.title), app.core.access.restricted_ids())


@router.post("/retry")
def retry_book(app: App, book: ManagedBook, retry: Retry | None = None) -> BookView:
    """Queue again whatever failed for a book, with its password if it needs one."""
    retry = retry or Retry()
    book = app.core.library.retry(book.id, retry.password, retry.encoding)
    return BookView.of(book, app.core.access.restricted_ids())


@router.get("/route")
def get_route(app: App, _: Admin, book_id: str) -> Route:
    """The path that questions about the whole book take once it is warm. This does not warm it."""
    return app.steps.when_warm(book_id, OpenRequest()).route


@router.get("/access")
def get_access(app: App, _: Teacher, book: ManagedBook) -> Audience:
    """Who may see a book."""
    return app.core.access.audience(book)


@router.put("/access")
def set_access(app: App, caller: Teacher, book: ManagedBook, audience: Audience) -> Audience:
    """Restrict a book to chosen learners, or open it to all. Only an admin takes it from a class."""
    if audience.restricted and caller.role != Role.ADMIN:
        app.core.class_books.keep_for_readings(book)
    app.core.access.set_audience(book, audience)
    return app.core.access.audience(book)
