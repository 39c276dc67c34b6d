"""Reach the library in a data folder on this machine."""

from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager

from app.assembly.core import open_core
from app.settings import Settings
from bookwarm.discovery import running_server


@contextmanager
def local_server(
    settings: Settings, token: str | None = None, on_loading: Callable[[], None] = lambda: None
) -> Iterator[tuple[str, str]]:
    """The address of the folder's server, or of one started here for the block, and a token for it.

    Without a `token`, it is an admin's that lasts as long as the block.
    """
    with ExitStack() as stack:
        if not (url := running_server(settings.data_dir)):
            on_loading()
            from bookwarm import wiring

            listener = wiring.bind("127.0.0.1", 0)
            stack.enter_context(wiring.serving(settings.model_copy(update={"prewarm": "open"}), listener))
            url = wiring.url_of(listener)
        if not token:
            accounts = stack.enter_context(open_core(settings)).accounts
            token = stack.enter_context(accounts.temporary_admin_token())
        yield url, token
