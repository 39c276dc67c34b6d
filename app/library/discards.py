"""Remove the files of deleted books, and of uploads that were cut short, wherever copies of them lie.

Only what a row names is removed. Removing whatever has no book would empty a data folder that was
opened with the wrong database.
"""

import random
from collections.abc import Callable
from datetime import timedelta

from sqlmodel import col, delete, select

from app.db import Database, now
from app.library.tables import Book, Discard

LONGEST_UPLOAD = timedelta(hours=6)
# A machine that has been off for longer keeps its cached copy.
_REMEMBERED_FOR = timedelta(days=30)


class Discards:
    """Each process has one."""

    def __init__(self, database: Database, *removers: Callable[[str], None]) -> None:
        self._database = database
        self._removers = removers
        self._done: set[str] = set()

    def tidy(self) -> None:
        restored = select(Book.id).where(Book.id == Discard.book_id).exists()
        with self._database.session(hidden_too=True) as session:
            due = set(session.exec(select(Discard.book_id).where(Discard.due_at <= now(), ~restored)))
        self._done &= due
        # In another order each time, so that one that cannot be removed holds up no other for long.
        for book_id in random.sample(list(left := due - self._done), len(left)):
            for remove in self._removers:
                remove(book_id)
            self._done.add(book_id)

    def expire(self) -> None:
        self.tidy()
        with self._database.session() as session:
            session.exec(delete(Discard).where(col(Discard.due_at) < now() - _REMEMBERED_FOR))
