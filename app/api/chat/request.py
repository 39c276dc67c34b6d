"""From an OpenAI client's request to a question and the turns before it."""

from itertools import groupby
from typing import Literal

from fastapi.exceptions import RequestValidationError
from pydantic import BaseModel, Field, ValidationError

from app.clean_text import storable
from app.errors import InvalidInputError
from app.tutor.schemas import MAX_QUESTION_CHARS, Mode, Question, Scope

SOURCES_RULE = "\n\n---\n\n"
"""Parts a reply's own words from the quotes and notes after them."""

# Front ends ask for thousands as a matter of course, and room for that many would push the book out.
_MOST_TOKENS = 512
_MOST_PAST_TURNS = 50


class ContentPart(BaseModel):
    type: str = Field(description="Only `text` and `refusal` are read. The question may have no other kind.")
    text: str = ""
    refusal: str = ""


class ChatMessage(BaseModel):
    role: str = Field(description="Only `user` and `assistant` messages are read.")
    content: str | list[ContentPart] | None = None
    refusal: str | None = None

    @property
    def text(self) -> str:
        parts = [self.content] if isinstance(self.content, str) else [p.text or p.refusal for p in self.parts]
        return storable("\n".join(filter(None, [*parts, self.refusal]))).strip()

    @property
    def parts(self) -> list[ContentPart]:
        return self.content if isinstance(self.content, list) else []


class StreamOptions(BaseModel):
    include_usage: bool = False


class ChatRequest(BaseModel):
    """Other fields are accepted, and have no effect."""

    model: str = Field(description="A book's id or title.")
    messages: list[ChatMessage]
    stream: bool | None = None
    stream_options: StreamOptions | None = None
    max_tokens: int | None = None
    max_completion_tokens: int | None = None
    temperature: float | None = None
    n: Literal[1] | None = None
    mode: Mode = "answer"
    scope: Scope | None = None

    def question(self) -> Question:
        spoken = self._spoken()
        if not spoken:
            raise InvalidInputError("There is no question. End `messages` with one whose role is `user`.")
        last = next(message for message in reversed(self.messages) if message.role == "user")
        if unread := [part.type for part in last.parts if part.type != "text"]:
            raise InvalidInputError(
                f"The question has a part of type '{unread[0]}', and a book's tutor reads only 'text'. "
                "Ask in words alone."
            )
        fields = {"question": spoken[-1], "stream": bool(self.stream), "temperature": self.temperature or 0.0}
        if limit := self.max_completion_tokens or self.max_tokens:
            fields["max_tokens"] = min(limit, _MOST_TOKENS)
        try:
            return Question.model_validate(fields | {"mode": self.mode, "scope": self.scope})
        except ValidationError as error:
            raise RequestValidationError(error.errors()) from error

    def past_turns(self) -> list[tuple[str, str]]:
        """Each question and its answer, oldest first."""
        spoken = self._spoken()
        turns = zip(spoken[:-1:2], spoken[1::2], strict=True)
        return [
            (question[:MAX_QUESTION_CHARS], answer.partition(SOURCES_RULE)[0][:MAX_QUESTION_CHARS])
            for question, answer in turns
        ][-_MOST_PAST_TURNS:]

    def _spoken(self) -> list[str]:
        """The user and the assistant by turns, from the user to the user. Empty if they do not end so."""
        messages = [message for message in self.messages if message.role in ("user", "assistant")]
        runs = [(role, "\n".join(m.text for m in run)) for role, run in groupby(messages, lambda m: m.role)]
        if not runs or runs[-1][0] != "user":
            return []
        return [
            text for _, text in runs[runs[0][0] == "assistant" :]
        ]  # a front end's own greeting is no turn
