"""A client for a Bookwarm server."""

import time
from collections.abc import Generator
from contextlib import closing
from os import PathLike
from pathlib import Path
from typing import Any, Self, Unpack

import httpx

from bookwarm.sdk import calls
from bookwarm.sdk.calls import AskOptions, Call, T, UploadOptions
from bookwarm.sdk.refusals import cut_off, reaching
from bookwarm.sdk.results import Answer, Book, Citation, Event, Page, Section


class Client:
    """It may do what the token's owner may. A book is given as a `Book` or by its id.

    Every failure is a `BookwarmError` that names the cause. Threads may share a client.
    """

    def __init__(
        self, url: str, token: str, *, timeout_s: float = 600, transport: httpx.BaseTransport | None = None
    ) -> None:
        self.url = url
        with reaching(url):
            self._http = httpx.Client(**calls.connection(url, token, timeout_s), transport=transport)

    def books(self, title: str = "") -> list[Book]:
        """Newest first. With `title`, only those whose title holds its words."""
        found = batch = self._send(calls.books(title, 0))
        while len(batch) == calls.BOOKS_AT_ONCE:
            found = found + (batch := self._send(calls.books(title, len(found))))
        return found

    def book(self, book: Book | str) -> Book:
        """As it is now."""
        return self._send(calls.book(book))

    def add(self, path: str | PathLike[str], *, wait: bool = True, **options: Unpack[UploadOptions]) -> Book:
        """Upload a file, and wait until it is ready. One that is held already is not added twice."""
        with Path(path).open("rb") as file:
            book = self._send(calls.upload(file, Path(path).name, options))
        while wait and not calls.is_ready(book):
            time.sleep(calls.POLL_S)
            book = self.book(book)
        return book

    def delete(self, book: Book | str) -> None:
        """With every conversation about it."""
        self._send(calls.delete(book))

    def outline(self, book: Book | str) -> list[Section]:
        """In reading order."""
        return self._send(calls.outline(book))

    def read(self, book: Book | str, page: int) -> Page:
        """`page` is the position in the file, from 1."""
        return self._send(calls.page(book, page))

    def search(self, words: str, *books: Book | str, limit: int = 20) -> list[Citation]:
        """Find words in these books, or in all. Best first, one to a page. No model is asked."""
        return self._send(calls.search(words, books, limit))

    def warm(self, book: Book | str) -> None:
        """Have the model read the book ahead of any question, and wait until it has."""
        while not self._send(calls.warm(book)):
            time.sleep(calls.POLL_S)

    def ask(self, question: str, *books: Book | str, **options: Unpack[AskOptions]) -> Answer:
        """Ask these books, or all."""
        return self._send(calls.ask(question, books, options, stream=False))

    def stream(
        self, question: str, *books: Book | str, **options: Unpack[AskOptions]
    ) -> Generator[Event, None, None]:
        """As `ask`, piece by piece. The last event is the `Answer`. Closing the stream stops the work."""
        call = calls.ask(question, books, options, stream=True)
        with closing(self.events(call.route, call.options["json"])) as events:
            for name, data in events:
                if event := calls.typed_event(name, data):
                    yield event

    def request(self, method: str, route: str, **options: Any) -> Any:
        """Any route under `/v1`, such as `/classes`. It takes httpx's options, and returns the JSON."""
        return self._send(calls.untyped(method, route, options))

    def events(self, route: str, body: dict[str, Any]) -> Generator[tuple[str, Any], None, None]:
        """Post any question's `body`, and yield each event's name and JSON. The last is `done`."""
        with reaching(self.url), self._http.stream("POST", route, json=body | {"stream": True}) as response:
            for sent in calls.events_of(response).iter_sse():
                if (data := calls.data_in(sent)) is not None:
                    yield sent.event, data
                    if sent.event == "done":
                        return
        raise cut_off()

    def close(self) -> None:
        self._http.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _send(self, call: Call[T]) -> T:
        with reaching(self.url):
            return call.read(self._http.request(call.method, call.route, **call.options))
