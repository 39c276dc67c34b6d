"""Deliver an answer's events, as a stream or as its last one, and stop the work if the client leaves."""

import asyncio
from collections.abc import AsyncGenerator, Iterator
from contextlib import aclosing
from typing import NamedTuple, Protocol

from fastapi.responses import Response
from fastapi.sse import KEEPALIVE_COMMENT, format_sse_event
from starlette.types import Receive, Scope, Send

from app.api.abandonment import until_disconnect
from app.api.problems import Problem, problem_for
from app.tutor.schemas import Answer, Event, Evidence, Route, Token

_EVENT_NAMES = {Route: "route", Evidence: "evidence", Token: "token", Answer: "done", Problem: "error"}
# Proxies drop a silent connection, and a forced cold prefill can be silent for minutes.
_KEEPALIVE_S = 15.0
_STREAM_HEADERS = [
    (b"content-type", b"text/event-stream; charset=utf-8"),
    (b"cache-control", b"no-cache"),
    (b"x-accel-buffering", b"no"),
]


class ServerEvent(NamedTuple):
    name: str | None
    data: str


class Wire(Protocol):
    """How an answer is written out."""

    def whole(self, answer: Answer) -> str: ...

    def streamed(self, event: Event | Problem) -> Iterator[ServerEvent]: ...


class _OwnWire:
    def whole(self, answer: Answer) -> str:
        return answer.model_dump_json()

    def streamed(self, event: Event | Problem) -> Iterator[ServerEvent]:
        # Some clients also break lines at these, which JSON allows unescaped.
        text = event.model_dump_json().translate({code: f"\\u{code:04x}" for code in (0x85, 0x2028, 0x2029)})
        yield ServerEvent(_EVENT_NAMES[type(event)], text)


class AnswerResponse(Response):
    """The status is held back until the first event, so that a refusal is an ordinary HTTP error.

    The framework's streaming response would send it at once, and notices a lost client only when
    it next writes.
    """

    def __init__(
        self, events: AsyncGenerator[Event, None], *, stream: bool, wire: Wire | None = None
    ) -> None:
        super().__init__()
        self._wire = wire or _OwnWire()
        self._events = events
        self._stream = stream
        self._streaming = False

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        work = asyncio.create_task(
            self._send_stream(send) if self._stream else self._send_last(scope, receive, send)
        )
        watch = asyncio.create_task(until_disconnect(receive))
        try:
            while True:
                done, _ = await asyncio.wait(
                    [work, watch], timeout=_KEEPALIVE_S, return_when=asyncio.FIRST_COMPLETED
                )
                if done:
                    break
                if self._streaming:
                    await _send_body(send, KEEPALIVE_COMMENT)
        finally:
            watch.cancel()
            work.cancel()
            await asyncio.wait([work])
        if not work.cancelled():
            work.result()

    async def _send_last(self, scope: Scope, receive: Receive, send: Send) -> None:
        async with aclosing(self._events) as events:
            answer = [event async for event in events][-1]
        assert isinstance(answer, Answer), "it is always the last event"
        await Response(self._wire.whole(answer), media_type="application/json")(scope, receive, send)

    async def _send_stream(self, send: Send) -> None:
        async with aclosing(self._events) as events:
            first = await anext(events)
            await send({"type": "http.response.start", "status": 200, "headers": list(_STREAM_HEADERS)})
            self._streaming = True
            await self._send_event(send, first)
            try:
                async for event in events:
                    await self._send_event(send, event)
            except Exception as error:
                await self._send_event(send, problem_for(error))
        self._streaming = False
        await send({"type": "http.response.body", "body": b""})

    async def _send_event(self, send: Send, event: Event | Problem) -> None:
        for name, data in self._wire.streamed(event):
            await _send_body(send, format_sse_event(event=name, data_str=data))


async def _send_body(send: Send, body: bytes) -> None:
    await send({"type": "http.response.body", "body": body, "more_body": True})
