"""This machine's library, started only as far as an assistant needs it.

An assistant runs its tools' commands whenever it opens, gives each a few seconds to answer, and may never use
them. So nothing is served before the first call, and no model is loaded before the first question.
"""

import asyncio
import threading
import time
from concurrent.futures import Future
from contextlib import ExitStack, suppress

import httpx

from app.assembly.core import open_core
from app.errors import BookwarmError
from app.settings import Settings
from bookwarm.discovery import running_server
from bookwarm.local import own_server
from bookwarm.sdk.async_client import AsyncClient
from bookwarm.status_lines import StatusLines
from bookwarm.terminal import status
from models.errors import ModelError

# Many assistants give up on a tool after a minute. A question that waits less is told how the loading goes.
_LOADING_PATIENCE_S = 30
_SIGNAL_CHECK_S = 0.1


class OnDemandLibrary:
    """`keep` runs on the main thread, where a signal can break off a download. The rest run on another."""

    def __init__(self, settings: Settings, token: str | None) -> None:
        """Without a `token`, it acts as the admin."""
        self._settings = settings
        self._given_token = token
        self._wanted, self._models_wanted = threading.Event(), threading.Event()
        self._token, self._own_url, self._models = Future[str](), Future[str](), Future[None]()
        for future in (self._token, self._own_url, self._models):
            future.set_running_or_notify_cancel()  # Or a call that is cancelled would cancel it for all.

    async def client(self) -> AsyncClient:
        """Of the data folder's server whenever one is running, since it may come and go."""
        token = await asyncio.wrap_future(self._token)
        if not (url := running_server(self._settings.data_dir)):
            self._wanted.set()
            url = await asyncio.wrap_future(self._own_url)
        # A proxy named in the environment is for other machines, and must not see a local token.
        return AsyncClient(url, token, transport=httpx.AsyncHTTPTransport(trust_env=False))

    async def load_models(self) -> None:
        if not running_server(self._settings.data_dir):
            self._wanted.set()
            self._models_wanted.set()
            with suppress(TimeoutError):
                await asyncio.wait_for(asyncio.wrap_future(self._models), _LOADING_PATIENCE_S)

    def keep(self) -> None:
        """Start each part when it is wanted. It ends only by an exception, such as `KeyboardInterrupt`."""
        with ExitStack() as stack:
            accounts = stack.enter_context(open_core(self._settings)).accounts
            self._token.set_result(self._given_token or stack.enter_context(accounts.temporary_admin_token()))
            _wait_for(self._wanted)
            server, url = stack.enter_context(own_server(self._settings))
            self._own_url.set_result(url)
            _wait_for(self._models_wanted)
            try:
                server.get_ready(StatusLines(status.print), patient=True)
                self._models.set_result(None)
            except (BookwarmError, ModelError) as error:  # The books can still be read and searched.
                self._models.set_exception(BookwarmError(str(error)))
            _wait_for(threading.Event())


def _wait_for(event: threading.Event) -> None:
    while not event.is_set():
        time.sleep(_SIGNAL_CHECK_S)
