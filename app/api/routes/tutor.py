import asyncio
from http import HTTPStatus

from fastapi import APIRouter, Response

from app.accounts.tables import Role, User
from app.api.dependencies import Admin, App, Caller
from app.api.streaming import AnswerResponse
from app.errors import ForbiddenError
from app.library.service import require_answerable
from app.tutor.guidance import Guidance
from app.tutor.schemas import Answer, Drafted, Opening, OpenRequest, Question

router = APIRouter(prefix="/books/{book_id}", tags=["tutor"])


@router.post("/open")
def open_book(app: App, caller: Caller, book_id: str, request: OpenRequest | None = None) -> Opening:
    """Start warming the book, and return at once. Repeat the call to poll."""
    require_allowed(caller, request := request or OpenRequest())
    return app.warmer.open(book_id, request)


@router.post("/ask", response_model=Answer, responses={200: {"content": {"text/event-stream": {}}}})
async def ask(app: App, caller: Caller, book_id: str, question: Question) -> Response:
    """Answer a question. With `stream`: events `route`, `evidence`, `token`..., then `done` or `error`."""
    require_allowed(caller, question)
    await asyncio.to_thread(app.admit, caller, book_id)
    return AnswerResponse(app.tutor.ask(caller.id, book_id, question), stream=question.stream)


@router.post("/draft", status_code=HTTPStatus.ACCEPTED)
async def draft(app: App, caller: Caller, book_id: str, question: Question) -> Drafted:
    """Have a question searched and read while it is being typed, so that its answer begins sooner."""
    require_allowed(caller, question)
    require_answerable(await asyncio.to_thread(app.core.library.book, book_id))
    return Drafted(reading=app.tutor.draft(caller.id, book_id, question))


@router.get("/guidance")
def get_guidance(app: App, caller: Caller, book_id: str) -> Guidance:
    """What the caller's teachers have told the tutor about this book."""
    return app.core.class_books.guidance(caller.id, app.core.library.book(book_id).id)


@router.delete("/cache", status_code=HTTPStatus.NO_CONTENT)
def forget_cache(app: App, _: Admin, book_id: str, keep_stored: bool = False) -> None:
    """Forget the book's KV, or with `keep_stored` only its prefixes. It stays cold until it is next used."""
    app.warmer.forget(app.core.library.book(book_id).id, keep_stored=keep_stored)


def require_allowed(caller: User, request: OpenRequest) -> None:
    if request.controls and caller.role != Role.ADMIN:
        raise ForbiddenError(f"Only an admin may ask with a control. Leave `{request.controls[0]}` out.")
