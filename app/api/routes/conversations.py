from contextlib import suppress
from http import HTTPStatus
from typing import Annotated

from fastapi import APIRouter, Query

from app.api.dependencies import App, Caller
from app.api.schemas import ConversationView, RatingRequest, RequestView, Transcript, TurnView
from app.errors import UnknownIdError
from app.telemetry.tables import Rating
from app.tutor.replies.stored import as_shown

router = APIRouter(tags=["conversations"])


@router.get("/conversations")
def list_conversations(
    app: App,
    caller: Caller,
    book_id: str | None = None,
    q: Annotated[str, Query(max_length=300, description="Words that their questions or answers hold.")] = "",
) -> list[ConversationView]:
    """The caller's own conversations, the last used first."""
    return [
        ConversationView(**conversation.model_dump(), title=title, last_asked_at=last, lesson=lesson)
        for conversation, title, last, lesson in app.conversations.listed(caller.id, book_id, q)
    ]


@router.get("/conversations/{conversation_id}")
def get_conversation(app: App, caller: Caller, conversation_id: str) -> Transcript:
    """One of the caller's conversations, with its turns in order.

    A note stands in for a hint or a summary that would give away homework that has been set since.
    """
    conversation, turns = app.conversations.read(caller.id, conversation_id)
    guidance = app.core.class_books.guidance(caller.id, conversation.book_id)
    views = {turn.id: TurnView.model_validate(as_shown(turn, guidance)) for turn in turns}
    for request in map(RequestView.of, app.telemetry.find(views).values()):
        view = views[request.id]
        view.route, view.timings, view.rating = request.route, request.timings, request.rating
    ends = {"title": turns[0].question, "last_asked_at": turns[-1].created_at, "lesson": turns[-1].lesson}
    return Transcript(**conversation.model_dump(), **ends, turns=list(views.values()))


@router.delete("/conversations/{conversation_id}", status_code=HTTPStatus.NO_CONTENT)
def delete_conversation(app: App, caller: Caller, conversation_id: str) -> None:
    """Erase one of the caller's conversations."""
    app.conversations.remove(caller.id, conversation_id)


@router.put("/answers/{answer_id}/rating", status_code=HTTPStatus.NO_CONTENT)
def rate_answer(app: App, caller: Caller, answer_id: str, request: RatingRequest) -> None:
    """Say whether one of the caller's answers helped. Any rating but `down` stops sharing it."""
    app.telemetry.rate(caller.id, answer_id, request.rating)
    if request.rating != Rating.DOWN:
        with suppress(UnknownIdError):  # A rating outlives its conversation.
            app.core.feedback.withdraw(caller, answer_id)
