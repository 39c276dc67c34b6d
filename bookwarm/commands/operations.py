"""`doctor`, `backup`, `restore` and `move`."""

import logging
from collections.abc import Callable
from pathlib import Path
from typing import Annotated

import typer
from sqlalchemy.exc import OperationalError

from app.assembly.core import Core, open_core
from app.errors import BookwarmError
from app.operations import backup as backups
from app.operations.doctor import examine
from app.settings import Settings
from app.telemetry.logs import configure_logging
from bookwarm.discovery import running_server
from bookwarm.terminal import output

_STYLES = {"ok": "green", "warning": "yellow", "fault": "red"}


def doctor() -> None:
    """Check the disk, database, store, models and decoder. It exits with 1 if it finds a fault."""
    settings, faulty = Settings(), False
    configure_logging(settings.log_format, logging.CRITICAL)
    for finding in examine(settings):
        output.print(f"{finding.level:<8}", style=_STYLES[finding.level], end="")
        output.print(f"{finding.subject:<9} {finding.text}")
        faulty |= finding.level == "fault"
    raise typer.Exit(faulty)


def backup(folder: Annotated[Path, typer.Argument(help="A new or empty folder.")]) -> None:
    """Copy the whole library into a folder. Servers and workers can go on running."""
    _copy(Settings(), backups.back_up, folder, f"Backed up to {folder}")


def restore(folder: Annotated[Path, typer.Argument(help="One that `backup` made.")]) -> None:
    """Fill an empty library from a backup."""
    _copy(Settings(), backups.restore, folder, f"Restored from {folder}")


def move() -> None:
    """Copy the data folder's SQLite library to BOOKWARM_DATABASE_URL, and its files to BOOKWARM_STORE_URL."""
    settings = Settings()
    if not settings.database_url or settings.database_url.startswith("sqlite"):
        raise BookwarmError("Set BOOKWARM_DATABASE_URL to the PostgreSQL database to move to.")
    if running_server(settings.data_dir):
        raise BookwarmError("Stop the server first, or what it stores from now on would be left behind.")
    _copy(settings, backups.restore, settings.data_dir, "Moved, leaving the SQLite file as it was")


def _copy(settings: Settings, copy: Callable[[Core, Path], backups.Copied], folder: Path, done: str) -> None:
    configure_logging(settings.log_format)
    with open_core(settings) as core:
        try:
            copied = copy(core, folder)
        except (OSError, OperationalError) as error:
            cause = getattr(error, "orig", error)
            raise BookwarmError(f"The copy is not complete: {cause}. Mend that, and run it again.") from error
    output.print(f"{done}. Books: {copied.books:,}. Accounts: {copied.users:,}.")
    if copied.without_file:
        titles = "".join(f"\n  {title}" for title in copied.without_file)
        raise BookwarmError(f"These books' files were missing or damaged. Upload them again:{titles}")
