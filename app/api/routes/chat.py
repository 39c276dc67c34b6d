import asyncio

from fastapi import APIRouter, Response

from app.access.books import visible_to
from app.accounts.tables import User
from app.api.chat.reply import ChatWire
from app.api.chat.request import ChatRequest
from app.api.chat.schemas import Completion, Model, ModelList
from app.api.dependencies import App, Caller
from app.api.streaming import AnswerResponse
from app.errors import NotFoundError
from app.library.tables import Book

router = APIRouter(tags=["openai"])


@router.get("/models")
def list_models(app: App, caller: Caller) -> ModelList:
    """Each book that can be asked, as a model."""
    return ModelList(data=[Model.of(book) for book in _books(app, caller) if book.answerable])


@router.get("/models/{model:path}")
def get_model(app: App, caller: Caller, model: str) -> Model:
    """One book, by its id or its title."""
    return Model.of(_book(app, caller, model))


@router.post(
    "/chat/completions", response_model=Completion, responses={200: {"content": {"text/event-stream": {}}}}
)
async def complete_chat(app: App, caller: Caller, chat: ChatRequest) -> Response:
    """Answer the last message from the book that `model` names. The reply ends with its quotes and pages."""
    book = await asyncio.to_thread(_book, app, caller, chat.model)
    question = chat.question()
    await asyncio.to_thread(app.admit, caller, book.id)
    question.conversation_id = await asyncio.to_thread(
        app.conversations.continuing, caller.id, book.id, chat.past_turns()
    )
    events = app.tutor.ask(caller.id, book.id, question)
    return AnswerResponse(events, stream=question.stream, wire=ChatWire(chat, question))


def _books(app: App, caller: User) -> list[Book]:
    return list(app.core.library.books(visible_to(caller)))


def _book(app: App, caller: User, model: str) -> Book:
    found = [book for book in _books(app, caller) if model in (book.id, book.title)]
    if len(found) != 1:
        raise NotFoundError(f"No one book has the id or title '{model}'. GET /v1/models lists the ids.")
    return found[0]
