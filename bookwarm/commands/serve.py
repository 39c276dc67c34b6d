"""`serve` and `worker`: the two long-running processes."""

import time
from contextlib import suppress
from pathlib import Path
from typing import Annotated

import structlog
import typer

from app.access.uploads import Upload
from app.accounts.service import ADMIN_NAME
from app.assembly.core import Core, open_core
from app.assembly.services import Services
from app.errors import BookwarmError
from app.settings import Settings
from app.telemetry.logs import configure_logging
from bookwarm.commands.options import Share
from bookwarm.discovery import advertised
from bookwarm.status_lines import StatusLines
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
    share: Share = False,
) -> None:
    """Run the server."""
    from bookwarm import wiring

    settings = Settings()
    configure_logging(settings.log_format)
    with wiring.bind(host, port) as listener:
        new_token = _prepare_library(settings, files or [], share=share)
        if new_token:
            output.print(f"Admin token, shown only this once: {new_token}", style="bold")
        url = wiring.url_of(listener)
        with (
            suppress(KeyboardInterrupt),  # while it gets ready
            wiring.listening(settings, listener, worker=worker) as server,
            advertised(settings.data_dir, url),
        ):
            _invite(server.core, url)
            if not settings.llm:
                output.print(server.core.recipes.pick.announcement())
            _describe(server.get_ready(StatusLines(output.print), patient=True), url)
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
    chosen = [queue for queue in QUEUES if queue in named]
    with suppress(KeyboardInterrupt), wiring.working(settings, chosen, StatusLines(log.info)):
        log.info("worker started", queues=queues, data_dir=str(settings.data_dir))
        _until_interrupted()


def _prepare_library(settings: Settings, files: list[Path], *, share: bool) -> str | None:
    """Returns the admin token, if one had to be made."""
    with open_core(settings) as core:
        admin = core.accounts.find(ADMIN_NAME)
        for path in files:
            with path.open("rb") as file:
                try:
                    book, _ = core.uploads.add(admin, Upload(file, path.name, restricted=not share))
                except BookwarmError as error:
                    raise BookwarmError(f"{path}: {error}") from error
            log.info("book added", book_id=book.id, title=book.title)
        return core.accounts.ensure_admin_token(settings.admin_token_text)


def _invite(core: Core, url: str) -> None:
    output.print(f"Bookwarm is at {url}, where books can be added and read already.", style="bold")
    if (admin := core.accounts.find(ADMIN_NAME)).has_password:
        output.print(f"Open {url}/ and sign in.", style="bold")
    else:
        output.print(f"Choose the admin's password at {url}{core.sign_in.invite(admin).link}", style="bold")


def _describe(services: Services, url: str) -> None:
    output.print(f"Bookwarm is ready at {url}", style="bold green")
    output.print(f"  library  {services.core.settings.data_dir}")
    if services.decoder.info.absent_because:
        output.print("  decoder  none, so answers are the book's own sentences")
        return
    calibration = services.backends.text.current
    output.print(f"  decoder  {calibration.model}, {calibration.runtime}")
    output.print(f"  ceiling  {calibration.ceiling_tokens:,} tokens, limited by {calibration.limited_by}")


def _until_interrupted() -> None:
    with suppress(KeyboardInterrupt):
        # Python handles a signal on this thread, but the system may have woken another for it.
        while True:
            time.sleep(_SIGNAL_CHECK_S)
    log.info("stopping")
