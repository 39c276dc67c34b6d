"""Reach the library in a data folder on this machine."""

import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from typing import TYPE_CHECKING

import httpx

from app.assembly.core import open_core
from app.runtime.status import Status
from app.settings import Settings
from bookwarm import terminal
from bookwarm.discovery import running_server
from bookwarm.sdk.refusals import reaching
from bookwarm.status_lines import StatusLines

if TYPE_CHECKING:
    from bookwarm.wiring import Server

_POLL_S = 0.5
_TIMEOUT_S = 60


@contextmanager
def local_server(
    settings: Settings, token: str | None = None, on_loading: Callable[[], None] = lambda: None
) -> Iterator[tuple[str, str]]:
    """The address of the folder's server, or of one started here for the block, and a token for it.

    The block begins when that server can answer questions. Standard error tells of any download, and of
    any wait for a server that another process is starting.
    Without a `token`, it is an admin's that lasts as long as the block.
    """
    tell = StatusLines(terminal.status.print)
    with ExitStack() as stack:
        if not (url := running_server(settings.data_dir)):
            on_loading()
            server, url = stack.enter_context(own_server(settings))
            server.get_ready(lambda status: tell(status) if status.state == "downloading" else None)
        if not token:
            accounts = stack.enter_context(open_core(settings)).accounts
            token = stack.enter_context(accounts.temporary_admin_token())
        _await_ready(url, token, tell)
        yield url, token


@contextmanager
def own_server(settings: Settings) -> Iterator[tuple["Server", str]]:
    """One for this process alone, with no model loaded yet, and its address."""
    from bookwarm import wiring

    listener, own = wiring.bind("127.0.0.1", 0), settings.model_copy(update={"prewarm": "open"})
    with wiring.listening(own, listener) as server:
        yield server, wiring.url_of(listener)


def _await_ready(url: str, token: str, tell: Callable[[Status], None]) -> None:
    """A refusal, as of a wrong token, is left for the caller's own request to meet."""
    headers = {b"Authorization": f"Bearer {token}".encode()}
    # A proxy named in the environment is for other machines, and must not see a local token.
    with reaching(url), httpx.Client(headers=headers, timeout=_TIMEOUT_S, trust_env=False) as http:
        while (response := http.get(f"{url}/v1/status")).is_success:
            if (status := Status.model_validate(response.json())).state == "ready":
                return
            tell(status)
            time.sleep(_POLL_S)
