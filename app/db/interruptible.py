"""Reading that stops, even in the middle of a statement, when nobody is waiting for it any more."""

import asyncio
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any, TypeVar

from sqlmodel import Session

from app.db import Database, Transaction

T = TypeVar("T")

_AGAIN_S = 0.05


async def read_interruptibly(database: Database, read: Callable[[Transaction], T]) -> T:
    """Runs `read` in a thread, with a way to open transactions, one at a time.

    Cancelling it ends the statement under way, and fails any later transaction. It waits for the thread to
    end, so a lock around it is held for as long as the work lasts.
    """
    reader = _Reader(database)
    reading = asyncio.create_task(asyncio.to_thread(read, reader.transaction))
    try:
        return await asyncio.shield(reading)
    except asyncio.CancelledError:
        while not reading.done():  # An interrupt that comes between two statements is lost.
            await asyncio.to_thread(reader.interrupt)
            await asyncio.wait([reading], timeout=_AGAIN_S)
        reading.exception()  # Or asyncio would log it.
        raise


class _Reader:
    def __init__(self, database: Database) -> None:
        self._database = database
        self._lock = threading.Lock()
        self._interrupted = False
        self._in_use: Any = None
        """The driver's connection. Once it is back in the pool, an interrupt would hit others' work."""

    @contextmanager
    def transaction(self) -> Iterator[Session]:
        with self._database.session() as session:
            connection = session.connection()
            with self._lock:
                if self._interrupted:
                    raise InterruptedError
                self._in_use = connection.connection.driver_connection
            try:
                yield session
            finally:
                with self._lock:
                    self._in_use = None
                    if self._interrupted:  # PostgreSQL may act on a cancellation after acknowledging it.
                        connection.invalidate()

    def interrupt(self) -> None:
        with self._lock:
            self._interrupted = True
            if self._in_use and self._database.shared:
                self._in_use.cancel_safe()
            elif self._in_use:
                self._in_use.interrupt()
