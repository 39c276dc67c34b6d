"""Each request that a client can make, and how its reply is read. The two clients only send them."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any, BinaryIO, Generic, Literal, TypedDict, TypeVar
from urllib.parse import quote

import httpx
from httpx_sse import EventSource, ServerSentEvent
from pydantic import TypeAdapter

from app.errors import BookwarmError, InvalidInputError, UnreadableBookError
from bookwarm.sdk.refusals import checked, not_bookwarm, refusal
from bookwarm.sdk.results import Answer, Book, Citation, Event, Evidence, Page, Route, Section, Token

T = TypeVar("T")

POLL_S = 0.3
BOOKS_AT_ONCE = 1000

_CONNECT_S = 10
_EVENTS: dict[str, type[Event]] = {"route": Route, "evidence": Evidence, "token": Token, "done": Answer}


class AskOptions(TypedDict, total=False):
    """One that is None is left out."""

    pages: tuple[int, int] | None
    """Only these pages, first and last, by position in the file."""
    section: int | None
    """Only this section of the outline."""
    mode: Literal["answer", "explain", "hint"] | None
    conversation_id: str | None
    """An earlier answer's, to follow it up."""
    path: Literal["whole_book", "refrag", "retrieval"] | None
    max_tokens: int | None
    temperature: float | None


class UploadOptions(TypedDict, total=False):
    title: str | None
    password: str | None
    """For an encrypted PDF."""
    encoding: str | None
    """Of a text file. By default it is detected."""
    restricted: bool | None
    """False opens it to everyone with an account. By default it is private."""


@dataclass(frozen=True)
class Call(Generic[T]):
    method: str
    route: str
    parse: Callable[[Any], T]
    options: dict[str, Any] = field(default_factory=dict)

    def read(self, response: httpx.Response) -> T:
        checked(response)
        try:
            return self.parse(response.json() if response.content else None)
        except (KeyError, TypeError, ValueError) as error:
            raise not_bookwarm(response) from error


def connection(url: str, token: str, timeout_s: float) -> dict[str, Any]:
    """The arguments of either httpx client."""
    return {
        "base_url": url.rstrip("/").removesuffix("/v1") + "/v1",
        "headers": {b"Authorization": f"Bearer {token.strip()}".encode()},
        "timeout": httpx.Timeout(timeout_s, connect=_CONNECT_S),
        # A proxy named in the environment is for other machines, and must not see a local token.
        "trust_env": httpx.URL(url).host not in ("127.0.0.1", "::1", "localhost"),
    }


def books(title: str, offset: int) -> Call[list[Book]]:
    params = {"title": title, "limit": BOOKS_AT_ONCE, "offset": offset}
    return Call("GET", "/books", TypeAdapter(list[Book]).validate_python, {"params": params})


def book(which: Book | str) -> Call[Book]:
    return Call("GET", _route(which), Book.model_validate)


def upload(file: BinaryIO, name: str, options: UploadOptions) -> Call[Book]:
    return Call(
        "POST", "/books", Book.model_validate, {"files": {"file": (name, file)}, "data": _given(options)}
    )


def is_ready(added: Book) -> bool:
    if added.status == "failed":
        raise UnreadableBookError(added.error)
    return added.status == "ready"


def delete(which: Book | str) -> Call[None]:
    return Call("DELETE", _route(which), lambda _: None)


def outline(which: Book | str) -> Call[list[Section]]:
    return Call("GET", f"{_route(which)}/outline", TypeAdapter(list[Section]).validate_python)


def page(which: Book | str, position: int) -> Call[Page]:
    return Call("GET", f"{_route(which)}/pages/{position:d}", Page.model_validate)


def search(words: str, among: Sequence[Book | str], limit: int) -> Call[list[Citation]]:
    params = {"q": words, "books": [_id(each) for each in among], "limit": limit}
    return Call(
        "GET", "/search", lambda found: [Citation(**hit) for hit in found["hits"]], {"params": params}
    )


def warm(which: Book | str) -> Call[bool]:
    """Its reply is whether the book is warm yet."""

    def is_warm(opening: Any) -> bool:
        if opening["error"]:
            raise BookwarmError(opening["error"])
        return bool(opening["state"] == "warm")

    return Call("POST", f"{_route(which)}/open", is_warm)


def ask(question: str, among: Sequence[Book | str], options: AskOptions, *, stream: bool) -> Call[Answer]:
    body = _given(options) | {"question": question, "stream": stream}
    if scope := {name: body.pop(name) for name in ("pages", "section") if name in body}:
        body["scope"] = scope
    if len(among) == 1:
        return Call("POST", f"{_route(among[0])}/ask", Answer.model_validate, {"json": body})
    body["books"] = [_id(each) for each in among] or None
    return Call("POST", "/ask", Answer.model_validate, {"json": body})


def untyped(method: str, route: str, options: dict[str, Any]) -> Call[Any]:
    return Call(method, route, lambda reply: reply, options)


def events_of(response: httpx.Response) -> EventSource:
    if not checked(response).headers.get("content-type", "").startswith("text/event-stream"):
        raise not_bookwarm(response)
    return EventSource(response)


def data_in(sent: ServerSentEvent) -> Any:
    """An event's JSON, or None if it has no data. An `error` event is raised."""
    if sent.event == "error":
        problem = sent.json()
        raise refusal(problem["status"], problem["detail"])
    return sent.json() if sent.data else None


def typed_event(name: str, data: Any) -> Event | None:
    """None for a kind that only a newer client knows."""
    return _EVENTS[name].model_validate(data) if name in _EVENTS else None


def _given(options: AskOptions | UploadOptions) -> dict[str, Any]:
    return {name: value for name, value in options.items() if value is not None}


def _id(which: Book | str) -> str:
    return which.id if isinstance(which, Book) else which


def _route(which: Book | str) -> str:
    # A slash or a dot would lead to another route, however it was escaped.
    if not (book_id := _id(which)).isalnum():
        raise InvalidInputError(f"{book_id!r} is not a book's id. List the books to find it.")
    return f"/books/{quote(book_id)}"
