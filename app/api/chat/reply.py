"""From the tutor's events to an OpenAI client's completion or chunks."""

import json
import re
import time
from collections.abc import Iterator
from typing import Any

from app.api.chat.request import SOURCES_RULE, ChatRequest
from app.api.chat.schemas import AssistantMessage, ChatUsage, Choice, Completion, FinishReason
from app.api.problems import Problem
from app.api.streaming import ServerEvent
from app.clean_text import one_line
from app.db import new_id
from app.tutor.schemas import Answer, Event, Question, Token

_MARKDOWN = re.compile(r"[\\`*_\[\]<>$|~&]")


class ChatWire:
    def __init__(self, chat: ChatRequest, question: Question) -> None:
        self._head: dict[str, Any] = {
            "id": f"chatcmpl-{new_id()}",
            "created": int(time.time()),
            "model": chat.model,
        }
        self._with_usage = bool(chat.stream_options and chat.stream_options.include_usage)
        self._question = question
        self._begun = False

    def whole(self, answer: Answer) -> str:
        message = AssistantMessage(content=answer.answer + _sources(answer))
        choice = Choice(message=message, finish_reason=self._finish_reason(answer))
        return Completion(
            **self._head, choices=[choice], usage=ChatUsage.of(answer), bookwarm=answer
        ).model_dump_json()

    def streamed(self, event: Event | Problem) -> Iterator[ServerEvent]:
        if not self._begun:
            self._begun = True
            yield self._chunk({"role": "assistant", "content": ""})
        match event:
            case Token():
                yield self._chunk({"content": event.text})
            case Answer():
                yield self._chunk({"content": _sources(event)})
                yield self._chunk({}, self._finish_reason(event), bookwarm=event.model_dump(mode="json"))
                if self._with_usage and (usage := ChatUsage.of(event)):
                    yield self._chunk({}, choices=[], usage=usage.model_dump())
                yield ServerEvent(None, "[DONE]")
            case Problem():
                yield ServerEvent(None, json.dumps({"error": event.as_openai_error()}))

    def _chunk(
        self, delta: dict[str, str], finish_reason: FinishReason | None = None, **more: object
    ) -> ServerEvent:
        choices = [{"index": 0, "delta": delta, "finish_reason": finish_reason}]
        return ServerEvent(
            None, json.dumps(self._head | {"object": "chat.completion.chunk", "choices": choices} | more)
        )

    def _finish_reason(self, answer: Answer) -> FinishReason:
        limit = self._question.max_tokens
        spent = limit and (answer.usage.completion_tokens or 0) >= limit
        return "length" if answer.cut_short or spent else "stop"


def _sources(answer: Answer) -> str:
    """Markdown, since front ends show nothing but the message's content."""
    lines = [f"> “{_as_text(c.quote)}” (page {_as_text(c.label)})" for c in answer.citations]
    if unsupported := sum(not sentence.supported for sentence in answer.sentences):
        lines.append(f"*The quotes do not support {unsupported} of this answer's sentences.*")
    against = (sentence.text for sentence in answer.sentences if sentence.verdict == "contradicted")
    lines += [f"*The book seems to say otherwise than “{_as_text(text)}”*" for text in against]
    lines += [f"*{_as_text(note)}*" for note in answer.notes]
    return SOURCES_RULE + "\n\n".join(lines) if lines else ""


def _as_text(text: str) -> str:
    return _MARKDOWN.sub(r"\\\g<0>", one_line(text))
