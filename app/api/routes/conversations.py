from http import HTTPStatus

from fastapi import APIRouter

from app.api.dependencies import App, Caller
from app.api.schemas import ConversationView, Transcript

router = APIRouter(prefix="/conversations", tags=["conversations"])


@router.get("")
def list_conversations(app: App, caller: Caller, book_id: str | None = None) -> list[ConversationView]:
    """The caller's own conversations, newest first."""
    return [ConversationView.model_validate(found) for found in app.conversations.of(caller.id, book_id)]


@router.get("/{conversation_id}")
def get_conversation(app: App, caller: Caller, conversation_id: str) -> Transcript:
    """One of the caller's conversations, with its turns in order."""
    conversation, turns = app.conversations.read(caller.id, conversation_id)
    return Transcript.model_validate(conversation.model_dump() | {"turns": turns})


@router.delete("/{conversation_id}", status_code=HTTPStatus.NO_CONTENT)
def delete_conversation(app: App, caller: Caller, conversation_id: str) -> None:
    """Erase one of the caller's conversations."""
    app.conversations.remove(caller.id, conversation_id)
