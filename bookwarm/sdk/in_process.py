"""A library in a folder, with no server to start first."""

from collections.abc import Iterator
from contextlib import contextmanager
from os import PathLike
from pathlib import Path
from typing import Any

from bookwarm.sdk.client import Client


@contextmanager
def open_library(data_dir: str | PathLike[str] | None = None, **settings: Any) -> Iterator[Client]:
    """An admin's client of the library in `data_dir`, which is made if it is new.

    The models are loaded into this process, unless a server is running on that folder already.
    `settings` are those of docs/settings.md, in lower case and without `BOOKWARM_`: `model="quick"`.
    """
    # Here, not at the top: a program that only talks to a server needs none of the service.
    from app.settings import settings_with
    from app.telemetry.logs import log_through_host
    from bookwarm.local import local_server

    folder = {} if data_dir is None else {"data_dir": Path(data_dir)}
    log_through_host()
    with local_server(settings_with(settings | folder)) as (url, token), Client(url, token) as client:
        yield client
