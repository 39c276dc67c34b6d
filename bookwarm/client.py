"""The commands' side of the HTTP API. Unlike `bookwarm.Client`, it reaches every route, untyped."""

import logging
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from typing import Any

import httpx
from httpx_sse import connect_sse

from app.errors import BookwarmError
from app.settings import Settings
from app.telemetry.logs import configure_logging
from bookwarm.local import local_server
from bookwarm.sdk.refusals import checked, cut_off, reaching
from bookwarm.terminal import status

_TIMEOUT = httpx.Timeout(600, connect=10)


class Client:
    """A refusal is raised as a `BookwarmError` with the server's own words."""

    def __init__(self, http: httpx.Client) -> None:
        self._http = http

    def call(self, method: str, route: str, **options: Any) -> Any:
        response = checked(self._http.request(method, f"/v1{route}", **options))
        return response.json() if response.content else None

    def books(self) -> list[dict[str, Any]]:
        pages = [checked(self._http.get("/v1/books"))]
        while following := pages[-1].links.get("next"):
            pages.append(checked(self._http.get(pages[-1].url.join(following["url"]))))
        return [book for page in pages for book in page.json()]

    def metrics(self) -> str:
        return checked(self._http.get("/metrics")).text

    def events(self, route: str, body: dict[str, Any]) -> Iterator[tuple[str, Any]]:
        """Pairs of an event's name and its data, of which the last is `done`."""
        with connect_sse(self._http, "POST", f"/v1{route}", json=body | {"stream": True}) as source:
            checked(source.response)
            for event in source.iter_sse():
                if event.event == "error":
                    raise BookwarmError(event.json()["detail"])
                if event.data:
                    yield event.event, event.json()
                if event.event == "done":
                    return
        raise cut_off()


@contextmanager
def connect(settings: Settings, url: str | None, token: str | None) -> Iterator[Client]:
    with server_for(settings, url, token) as (address, secret), reaching(address):
        headers = {b"Authorization": f"Bearer {secret}".encode()}
        # A proxy named in the environment is for other machines, and must not see a local token.
        with httpx.Client(base_url=address, headers=headers, timeout=_TIMEOUT, trust_env=bool(url)) as http:
            yield Client(http)


def server_for(
    settings: Settings, url: str | None, token: str | None
) -> AbstractContextManager[tuple[str, str]]:
    """An address and a token. Without `url`, the data folder's server, or one started for this command."""

    def announce() -> None:
        status.print("No server is running on this library, so the models are loaded for this command.")
        configure_logging(settings.log_format, logging.ERROR)

    if not url:
        return local_server(settings, token, announce)
    if not (token := token or settings.admin_token_text):
        raise BookwarmError("A server given by --url needs a token. Set BOOKWARM_TOKEN.")
    return nullcontext((url, token))
