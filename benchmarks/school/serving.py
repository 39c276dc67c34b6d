"""An empty library that is thrown away afterwards, and a real server on it."""

import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path
from typing import Annotated, NamedTuple

import httpx
import psutil
import typer
from sqlalchemy import make_url

from app.db import Database, new_id
from app.settings import Settings
from bookwarm.discovery import running_server

Postgresql = Annotated[
    str | None, typer.Option(metavar="URL", help="A server on which to make databases. Otherwise, SQLite.")
]


class Server(NamedTuple):
    url: str
    admin: httpx.Client
    process: psutil.Process


@contextmanager
def empty_library(decoder_url: str | None, postgresql: str | None) -> Iterator[Settings]:
    with ExitStack() as stack:
        yield Settings(
            data_dir=Path(stack.enter_context(tempfile.TemporaryDirectory())),
            database_url=postgresql and stack.enter_context(_database(postgresql)),
            store_url=None,
            llm_url=decoder_url,
        )


@contextmanager
def served(settings: Settings, **more: object) -> Iterator[Server]:
    token, log = new_id(), settings.data_dir / "server.log"
    given = settings.model_dump(exclude_unset=True) | {"admin_token": token} | more
    variables = os.environ | {f"BOOKWARM_{name.upper()}": str(value or "") for name, value in given.items()}
    command = [sys.executable, "-m", "bookwarm", "serve", "--port", "0", "--no-worker"]
    with log.open("w") as file, subprocess.Popen(command, env=variables, stdout=file, stderr=file) as child:
        try:
            while not ((url := running_server(settings.data_dir)) and _is_ready(url)):
                if child.poll() is not None:
                    raise SystemExit(log.read_text())
                time.sleep(0.2)
            with httpx.Client(base_url=url, headers=bearer(token), timeout=60, trust_env=False) as admin:
                yield Server(url, admin, psutil.Process(child.pid))
        finally:
            child.terminate()


def _is_ready(url: str) -> bool:
    """A server listens before its models are loaded."""
    return httpx.get(f"{url}/readyz", timeout=60, trust_env=False).is_success


def bearer(token: str) -> dict[str, str]:
    return {"Authorization": f"Bearer {token}"}


@contextmanager
def _database(server_url: str) -> Iterator[str]:
    name = f"benchmark_{new_id()}"
    with closing(Database(server_url)) as server, server.engine.connect() as connection:
        connection.execution_options(isolation_level="AUTOCOMMIT")
        connection.exec_driver_sql(f"CREATE DATABASE {name}")
        try:
            yield make_url(server_url).set(database=name).render_as_string(hide_password=False)
        finally:
            connection.exec_driver_sql(f"DROP DATABASE {name} WITH (FORCE)")
