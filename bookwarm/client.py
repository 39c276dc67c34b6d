"""The commands' side of the HTTP API."""

import json
import logging
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from typing import Any

import httpx
from httpx_sse import connect_sse

from app.assembly.core import open_core
from app.errors import BookwarmError
from app.settings import Settings
from app.telemetry.logs import configure_logging
from bookwarm.discovery import running_server
from bookwarm.terminal import status

_TIMEOUT = httpx.Timeout(600, connect=10)


class Client:
    """A refusal is raised as a `BookwarmError` with the server's own words."""

    def __init__(self, http: httpx.Client) -> None:
        self._http = http

    def call(self, method: str, route: str, **options: Any) -> Any:
        response = _checked(self._http.request(method, f"/v1{route}", **options))
        return response.json() if response.content else None

    def books(self) -> list[dict[str, Any]]:
        pages = [_checked(self._http.get("/v1/books"))]
        while following := pages[-1].links.get("next"):
            pages.append(_checked(self._http.get(pages[-1].url.join(following["url"]))))
        return [book for page in pages for book in page.json()]

    def metrics(self) -> str:
        return _checked(self._http.get("/metrics")).text

    def events(self, route: str, body: dict[str, Any]) -> Iterator[tuple[str, Any]]:
        """Pairs of an event's name and its data, of which the last is `done`."""
        with connect_sse(self._http, "POST", f"/v1{route}", json=body | {"stream": True}) as source:
            _checked(source.response)
            for event in source.iter_sse():
                if event.event == "error":
                    raise BookwarmError(event.json()["detail"])
                if event.data:
                    yield event.event, event.json()
                if event.event == "done":
                    return
        raise BookwarmError("The server stopped before the answer was complete. Ask again.")


@contextmanager
def connect(settings: Settings, url: str | None, token: str | None) -> Iterator[Client]:
    """Reach `url`; without one, the data folder's server, or else one started just for this command."""
    with ExitStack() as stack:
        if url:
            token = token or settings.admin_token_text
            if not token:
                raise BookwarmError("A server given by --url needs a token. Set BOOKWARM_TOKEN.")
        address = url or running_server(settings.data_dir) or stack.enter_context(_private_server(settings))
        if not token:
            accounts = stack.enter_context(open_core(settings)).accounts
            token = stack.enter_context(accounts.temporary_admin_token())
        headers = {b"Authorization": f"Bearer {token}".encode()}
        try:
            # A proxy named in the environment is for other machines, and must not see a local token.
            with httpx.Client(
                base_url=address, headers=headers, timeout=_TIMEOUT, trust_env=bool(url)
            ) as http:
                yield Client(http)
        except (httpx.TransportError, httpx.InvalidURL) as error:
            raise BookwarmError(
                f"Cannot reach {address}: {error}. Check that `bookwarm serve` runs there."
            ) from error


@contextmanager
def _private_server(settings: Settings) -> Iterator[str]:
    status.print("No server is running on this library, so the models are loaded for this command.")
    from bookwarm import wiring

    configure_logging(settings.log_format, logging.ERROR)
    listener = wiring.bind("127.0.0.1", 0)
    with wiring.serving(settings.model_copy(update={"prewarm": "open"}), listener):
        yield wiring.url_of(listener)


def _checked(response: httpx.Response) -> httpx.Response:
    if response.is_success:
        return response
    try:
        detail = json.loads(response.read())["detail"]
    except (KeyError, TypeError, ValueError):
        detail = f"{response.url} answered {response.status_code}. Check that it is a Bookwarm server."
    raise BookwarmError(detail)
