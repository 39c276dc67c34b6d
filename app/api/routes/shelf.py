import asyncio
from typing import Annotated

from fastapi import APIRouter, Response
from pydantic import Field, model_validator
from sqlmodel import col, or_

from app.access.books import visible_to
from app.accounts.tables import Role, User
from app.api.dependencies import App, Caller
from app.api.routes.tutor import require_allowed
from app.api.streaming import AnswerResponse
from app.library.service import no_such_book
from app.library.tables import Book
from app.tutor.schemas import Answer, Question

router = APIRouter(tags=["tutor"])

MOST_BOOKS = 1000
Ids = list[Annotated[str, Field(max_length=64)]]


class LibraryQuestion(Question):
    books: Ids | None = Field(None, min_length=1, max_length=MOST_BOOKS, description="Their ids.")
    class_id: str | None = Field(None, max_length=64, description="Keeps to this class's books.")

    @model_validator(mode="after")
    def _places_need_their_book(self) -> "LibraryQuestion":
        if (self.scope or self.selection or self.page) and len(self.books or ()) != 1:
            raise ValueError("`scope`, `selection` and `page` are places in one book, so give one in `books`")
        return self


@router.post("/ask", response_model=Answer, responses={200: {"content": {"text/event-stream": {}}}})
async def ask_library(app: App, caller: Caller, question: LibraryQuestion) -> Response:
    """As a book's `ask`, across the caller's books or those named. Each citation has its `book_id`."""
    require_allowed(caller, question)
    await asyncio.to_thread(app.admit, caller)
    books = await asyncio.to_thread(chosen_books, app, caller, question.books, question.class_id)
    return AnswerResponse(app.across.ask(caller.id, books, question), stream=question.stream)


def chosen_books(app: App, caller: User, ids: list[str] | None, class_id: str | None) -> list[Book]:
    """Those that can be asked. An admin is answered from someone's private book only by naming it."""
    conditions = [visible_to(caller)]
    if class_id is not None:
        held = app.core.class_books.of(app.core.classes.attended(caller, class_id), caller)
        conditions.append(col(Book.id).in_([each.book_id for each in held]))
    if ids:
        conditions.append(col(Book.id).in_(ids))
    elif class_id is None and caller.role == Role.ADMIN:
        restricted = col(Book.id).in_(app.core.access.restricted_ids())
        conditions.append(or_(col(Book.owner_id).is_(None), col(Book.owner_id) == caller.id, ~restricted))
    books = app.core.library.books(*conditions)
    if unknown := set(ids or ()) - {book.id for book in books}:
        raise no_such_book(min(unknown))
    return [book for book in books if book.answerable]
