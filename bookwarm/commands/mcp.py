"""`mcp`: the library as tools, for an assistant that starts this command."""

import _thread
import logging
import signal
import sys
import threading
from contextlib import suppress
from typing import Annotated

import typer

from app.settings import Settings
from app.telemetry.logs import configure_logging
from bookwarm.assistants.configs import CONFIG_FILES, Assistant, config_for, local_variables
from bookwarm.assistants.on_demand import OnDemandLibrary
from bookwarm.commands.connecting import remote_token
from bookwarm.commands.options import BearerToken, Url
from bookwarm.sdk.async_client import AsyncClient
from bookwarm.sdk.client import Client
from bookwarm.terminal import output, status


def mcp(
    url: Url = None,
    token: BearerToken = None,
    config: Annotated[
        Assistant | None, typer.Option(help="Print what this assistant needs to start the command, and stop.")
    ] = None,
) -> None:
    """Serve the Model Context Protocol on standard input and output."""
    settings = Settings()
    if config:
        _print_config(config, settings, url, token)
        return
    if sys.stdin.isatty():
        status.print("This waits for an assistant. To set one up, give --config, as --help describes.")
    configure_logging(settings.log_format, logging.ERROR)
    if url:
        _serve_remote(url, remote_token(settings, token))
    else:
        _serve_local(OnDemandLibrary(settings, token))


def _print_config(assistant: Assistant, settings: Settings, url: str | None, token: str | None) -> None:
    if url:
        token = remote_token(settings, token)
        with Client(url, token) as client:  # An assistant would hide a wrong address or token in its log.
            client.books()
    variables = {"BOOKWARM_URL": url} if url else local_variables(settings)
    output.print(config_for(assistant, variables | ({"BOOKWARM_TOKEN": token} if token else {})))
    status.print(f"Merge this into {CONFIG_FILES[assistant]}, and restart the assistant.")


def _serve_remote(url: str, token: str) -> None:
    from bookwarm.assistants.tools import library_tools

    async def client_for(_: object) -> AsyncClient:
        return AsyncClient(url, token)

    library_tools(client_for).run("stdio")


def _serve_local(library: OnDemandLibrary) -> None:
    from bookwarm.assistants.tools import library_tools

    def speak() -> None:
        try:
            library_tools(lambda _: library.client(), library.load_models).run("stdio")
        finally:  # The assistant has gone.
            _thread.interrupt_main(signal.SIGTERM)

    with suppress(KeyboardInterrupt):
        threading.Thread(target=speak, name="mcp", daemon=True).start()
        library.keep()
