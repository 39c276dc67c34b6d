"""The client again, for asyncio."""

import asyncio
from collections.abc import AsyncGenerator
from contextlib import aclosing
from os import PathLike
from pathlib import Path
from typing import Any, Self, Unpack

import httpx

from bookwarm.sdk import calls
from bookwarm.sdk.calls import AskOptions, Call, T, UploadOptions
from bookwarm.sdk.refusals import cut_off, reaching
from bookwarm.sdk.results import Answer, Book, Citation, Event, Page, Section


class AsyncClient:
    """Each method is as in `Client`."""

    def __init__(
        self,
        url: str,
        token: str,
        *,
        timeout_s: float = 600,
        transport: httpx.AsyncBaseTransport | None = None,
    ) -> None:
        self.url = url
        with reaching(url):
            self._http = httpx.AsyncClient(**calls.connection(url, token, timeout_s), transport=transport)

    async def books(self, title: str = "") -> list[Book]:
        found = batch = await self._send(calls.books(title, 0))
        while len(batch) == calls.BOOKS_AT_ONCE:
            found = found + (batch := await self._send(calls.books(title, len(found))))
        return found

    async def book(self, book: Book | str) -> Book:
        return await self._send(calls.book(book))

    async def add(
        self, path: str | PathLike[str], *, wait: bool = True, **options: Unpack[UploadOptions]
    ) -> Book:
        with Path(path).open("rb") as file:  # noqa: ASYNC230  (httpx reads only plain files)
            book = await self._send(calls.upload(file, Path(path).name, options))
        while wait and not calls.is_ready(book):
            await asyncio.sleep(calls.POLL_S)
            book = await self.book(book)
        return book

    async def delete(self, book: Book | str) -> None:
        await self._send(calls.delete(book))

    async def outline(self, book: Book | str) -> list[Section]:
        return await self._send(calls.outline(book))

    async def read(self, book: Book | str, page: int) -> Page:
        return await self._send(calls.page(book, page))

    async def search(self, words: str, *books: Book | str, limit: int = 20) -> list[Citation]:
        return await self._send(calls.search(words, books, limit))

    async def warm(self, book: Book | str) -> None:
        while not await self._send(calls.warm(book)):  # noqa: ASYNC110  (the server can only be polled)
            await asyncio.sleep(calls.POLL_S)

    async def ask(self, question: str, *books: Book | str, **options: Unpack[AskOptions]) -> Answer:
        return await self._send(calls.ask(question, books, options, stream=False))

    async def stream(
        self, question: str, *books: Book | str, **options: Unpack[AskOptions]
    ) -> AsyncGenerator[Event, None]:
        call = calls.ask(question, books, options, stream=True)
        async with aclosing(self.events(call.route, call.options["json"])) as events:
            async for name, data in events:
                if event := calls.typed_event(name, data):
                    yield event

    async def request(self, method: str, route: str, **options: Any) -> Any:
        return await self._send(calls.untyped(method, route, options))

    async def events(self, route: str, body: dict[str, Any]) -> AsyncGenerator[tuple[str, Any], None]:
        with reaching(self.url):
            async with self._http.stream("POST", route, json=body | {"stream": True}) as response:
                if not response.is_success:
                    await response.aread()
                async for sent in calls.events_of(response).aiter_sse():
                    if (data := calls.data_in(sent)) is not None:
                        yield sent.event, data
                        if sent.event == "done":
                            return
        raise cut_off()

    async def close(self) -> None:
        await self._http.aclose()

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.close()

    async def _send(self, call: Call[T]) -> T:
        with reaching(self.url):
            return call.read(await self._http.request(call.method, call.route, **call.options))
