"""`serve` and `worker`: the two long-running processes."""

import time
from contextlib import suppress
from pathlib import Path
from typing import Annotated

import structlog
import typer

from app.accounts.service import ADMIN_NAME
from app.assembly.core import open_core
from app.assembly.services import Services
from app.decoders.picking import pick_decoder
from app.errors import BookwarmError
from app.settings import Settings
from app.telemetry.logs import configure_logging
from bookwarm.discovery import advertised
from bookwarm.terminal import output

log = structlog.get_logger()

_SIGNAL_CHECK_S = 0.25


def serve(
    files: Annotated[
        list[Path] | None, typer.Argument(exists=True, dir_okay=False, help="Books to add first.")
    ] = None,
    host: Annotated[str, typer.Option(help="Use 0.0.0.0 to serve other machines.")] = "127.0.0.1",
    port: Annotated[int, typer.Option(min=0, max=65535)] = 8000,
    worker: Annotated[bool, typer.Option(help="Ingest books in this process.")] = True,
) -> None:
    """Run the server."""
    from bookwarm import wiring

    settings = Settings()
    configure_logging(settings.log_format)
    with wiring.bind(host, port) as listener:
        new_token = _prepare_library(settings, files or [])
        if new_token:
            output.print(f"Admin token, shown only this once: {new_token}", style="bold")
        if not settings.llm:
            output.print(pick_decoder(settings).announcement())
        url = wiring.url_of(listener)

        def stand_by(cause: str) -> None:
            output.print(f"Bookwarm is at {url}, and waits for its model. {cause}", style="bold yellow")

        with (
            suppress(KeyboardInterrupt),  # while it waits
            wiring.serving(settings, listener, worker=worker, on_standby=stand_by) as services,
            advertised(settings.data_dir, url),
        ):
            _greet(services, url)
            _until_interrupted()


def worker(
    device: Annotated[str | None, typer.Option(help="auto, cpu, mps, cuda or cuda:N.")] = None,
    queues: Annotated[
        str, typer.Option(help="cpu reads books, and gpu makes their vectors. Commas part them.")
    ] = "cpu,gpu",
) -> None:
    """Ingest books, beside `serve --no-worker` on the same library."""
    from bookwarm import wiring
    from workers.ingest import QUEUES

    named = {name.strip() for name in queues.split(",")}
    if not named <= QUEUES.keys():
        raise typer.BadParameter("give cpu, gpu or cpu,gpu", param_hint="--queues")
    settings = Settings(device=device) if device else Settings()
    configure_logging(settings.log_format)
    with wiring.working(settings, [queue for queue in QUEUES if queue in named]):
        log.info("worker started", queues=queues, data_dir=str(settings.data_dir))
        _until_interrupted()


def _prepare_library(settings: Settings, files: list[Path]) -> str | None:
    """Returns the admin token, if one had to be made."""
    with open_core(settings) as core:
        for path in files:
            with path.open("rb") as file:
                try:
                    book, _ = core.library.add(file, path.name)
                except BookwarmError as error:
                    raise BookwarmError(f"{path}: {error}") from error
            log.info("book added", book_id=book.id, title=book.title)
        return core.accounts.ensure_admin_token(settings.admin_token_text)


def _greet(services: Services, url: str) -> None:
    calibration, admin = services.backends.text.current, services.core.accounts.find(ADMIN_NAME)
    output.print(f"Bookwarm is ready at {url}", style="bold green")
    output.print(f"  library  {services.core.settings.data_dir}")
    output.print(f"  decoder  {calibration.model}, {calibration.runtime}")
    output.print(f"  ceiling  {calibration.ceiling_tokens:,} tokens, limited by {calibration.limited_by}")
    if admin.has_password:
        output.print(f"Open {url}/ and sign in.", style="bold")
    else:
        output.print(
            f"Choose the admin's password at {url}{services.core.sign_in.invite(admin).link}", style="bold"
        )


def _until_interrupted() -> None:
    with suppress(KeyboardInterrupt):
        # Python handles a signal on this thread, but the system may have woken another for it.
        while True:
            time.sleep(_SIGNAL_CHECK_S)
    log.info("stopping")
