import asyncio
from typing import Annotated

from fastapi import APIRouter, Query, Response
from pydantic import BaseModel, Field, model_validator
from sqlmodel import col, or_

from app.access.books import visible_to
from app.accounts.tables import Role, User
from app.api.dependencies import App, Asker, Caller
from app.api.routes.tutor import require_allowed
from app.api.streaming import AnswerResponse
from app.library.service import no_such_book
from app.library.tables import Book
from app.tutor.across import keywords
from app.tutor.schemas import Answer, Citation, Question

router = APIRouter(tags=["tutor"])

_MOST_BOOKS = 1000
_Ids = list[Annotated[str, Field(max_length=64)]]


class LibraryQuestion(Question):
    books: _Ids | None = Field(None, min_length=1, max_length=_MOST_BOOKS, description="Their ids.")
    class_id: str | None = Field(None, max_length=64, description="Keeps to this class's books.")

    @model_validator(mode="after")
    def _places_need_their_book(self) -> "LibraryQuestion":
        if (self.scope or self.selection or self.page) and len(self.books or ()) != 1:
            raise ValueError("`scope`, `selection` and `page` are places in one book, so give one in `books`")
        return self


class SearchResults(BaseModel):
    hits: list[Citation] = Field(description="Best first, one to a page. A hints-only book's have no quote.")
    notes: list[str] = Field([], description="Says so if quotes are held back for the caller's homework.")


@router.post("/ask", response_model=Answer, responses={200: {"content": {"text/event-stream": {}}}})
async def ask_library(app: App, caller: Caller, question: LibraryQuestion) -> Response:
    """As a book's `ask`, across the caller's books or those named. Each citation has its `book_id`."""
    require_allowed(caller, question)
    await asyncio.to_thread(app.admit, caller)
    books = await asyncio.to_thread(_chosen, app, caller, question.books, question.class_id)
    return AnswerResponse(app.across.ask(caller.id, books, question), stream=question.stream)


@router.get("/search")
def search_library(
    app: App,
    caller: Asker,
    q: Annotated[str, Query(min_length=1, max_length=300, description="The words to find.")],
    books: Annotated[_Ids | None, Query(max_length=_MOST_BOOKS)] = None,
    class_id: str | None = None,
    limit: Annotated[int, Query(ge=1, le=100)] = 20,
) -> SearchResults:
    """Find words in the text of the caller's books. No model is asked."""
    chosen = _chosen(app, caller, books, class_id)
    unquoted, keys = (
        app.core.class_books.hints_only_ids(caller.id),
        app.core.class_books.closed_keys(caller.id),
    )
    hits = keywords.search(app.shelf, app.core.library, chosen, q, limit, unquoted, keys)
    held_back = {hit.book_id for hit in hits if not hit.quote} - unquoted
    return SearchResults(hits=hits, notes=list({keys[id_].note for id_ in keys if id_ in held_back}))


def _chosen(app: App, caller: User, ids: list[str] | None, class_id: str | None) -> list[Book]:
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
