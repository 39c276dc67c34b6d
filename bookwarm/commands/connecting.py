"""Which server a command talks to, and with which token."""

import logging
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext

import httpx

from app.errors import BookwarmError
from app.settings import Settings
from app.telemetry.logs import configure_logging
from bookwarm import Client
from bookwarm.local import local_server
from bookwarm.terminal import status


@contextmanager
def connect(settings: Settings, url: str | None, token: str | None) -> Iterator[Client]:
    # The data folder's server may listen on any of this machine's addresses. A transport of its own keeps
    # its token from a proxy that the environment names.
    transport = None if url else httpx.HTTPTransport(trust_env=False)
    with (
        _server_for(settings, url, token) as (address, secret),
        Client(address, secret, transport=transport) as client,
    ):
        yield client


def _server_for(
    settings: Settings, url: str | None, token: str | None
) -> AbstractContextManager[tuple[str, str]]:
    """An address and a token. Without `url`, the data folder's server, or one started for this command."""

    def announce() -> None:
        status.print("No server is running on this library, so the models are loaded for this command.")
        configure_logging(settings.log_format, logging.ERROR)

    return (
        nullcontext((url, remote_token(settings, token))) if url else local_server(settings, token, announce)
    )


def remote_token(settings: Settings, token: str | None) -> str:
    if not (token := token or settings.admin_token_text):
        raise BookwarmError("A server given by --url needs a token. Set BOOKWARM_TOKEN.")
    return token
