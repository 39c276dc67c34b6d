"""Notice that the data folder's disk is full, and keep back enough of it to sign in and delete a book."""

import errno
import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from sqlalchemy import Engine, event

from app.settings import MEGABYTE

_RESERVE_BYTES = 32 * MEGABYTE
_MOST_OF_DISK = 1 / 16
# It is let go a slice at a time, or whatever filled the disk would take it all at once.
_SLICES = 4


class Disk:
    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._reserve = folder / "reserve"

    @property
    def is_full(self) -> bool:
        """It still is when a slice of the reserve has been let go."""
        free, slice_bytes = self._room()
        return free < 2 * slice_bytes

    def require_room(self) -> None:
        """For uploads and ingest, which would use up what is let go for the database."""
        if self.is_full:
            raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    @contextmanager
    def reserving(self, sqlite: Engine) -> Iterator[None]:
        """Hold the reserve, and let some go before any write to the database that might not fit."""

        def before_statement(*arguments: Any) -> None:
            *_, context, _many = arguments
            if context.isinsert or context.isupdate or context.isdelete:
                self._give_way()

        self._reserve.touch()
        self.top_up()
        event.listen(sqlite, "before_cursor_execute", before_statement)
        try:
            yield
        finally:
            event.remove(sqlite, "before_cursor_execute", before_statement)
            self._reserve.unlink(missing_ok=True)

    def top_up(self) -> None:
        """Take back what was let go, once that leaves the disk short of full."""
        free, slice_bytes = self._room()
        with suppress(OSError), self._reserve.open("r+b") as file:  # There is none, or the room has gone.
            if 0 < (missing := _SLICES * slice_bytes - file.seek(0, os.SEEK_END)) <= free - 2 * slice_bytes:
                file.write(bytes(missing))

    def _give_way(self) -> None:
        free, slice_bytes = self._room()
        if free < slice_bytes:
            with suppress(FileNotFoundError):
                os.truncate(self._reserve, max(0, self._reserve.stat().st_size - slice_bytes))

    def _room(self) -> tuple[int, int]:
        """The bytes that are free, and those of one slice."""
        usage = shutil.disk_usage(self._folder)
        return usage.free, int(min(_RESERVE_BYTES, _MOST_OF_DISK * usage.total)) // _SLICES
