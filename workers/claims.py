"""One attempt's right to write a stage's results.

Taking a stage gives its row a new claim, and every later write names that claim. So a worker that was
given up for dead, and comes back, finds that it can write nothing.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from sqlmodel import Session, col, select, update

from app.db import Database, new_id
from app.library.tables import Book, Stage


class ClaimLostError(Exception):
    """The stage has been taken by another worker or queued afresh, or the book is in the bin or gone."""


class Claim:
    def __init__(self, database: Database, stage: Stage) -> None:
        self._database = database
        self._stage = stage
        self._token = stage.claim

    def take(self, **values: Any) -> bool:
        """False if anyone else has taken the stage since it was read."""
        token = new_id()
        if taken := self.set(claim=token, **values):
            self._token = token
        return taken

    def set(self, **values: Any) -> bool:
        """Update the stage's row. False if the claim is lost."""
        with self._database.session() as session:
            return self._update(session, values)

    def confirm(self) -> None:
        if not self.set(claim=self._token):
            raise ClaimLostError

    @contextmanager
    def transaction(self) -> Iterator[Session]:
        """Nobody can take the stage until it ends."""
        with self._database.session() as session:
            # The book is locked first, as it is by a deletion, or the two could deadlock.
            session.exec(
                select(Book.id).where(Book.id == self._stage.book_id).with_for_update(key_share=True)
            )
            if not self._update(session, {"claim": self._token}):
                raise ClaimLostError
            yield session

    def _update(self, session: Session, values: dict[str, Any]) -> bool:
        row = (col(Stage.book_id) == self._stage.book_id, col(Stage.name) == self._stage.name)
        wanted = select(Book.id).where(Book.id == Stage.book_id, col(Book.hidden_by).is_(None)).exists()
        statement = update(Stage).where(*row, col(Stage.claim) == self._token, wanted).values(values)
        return bool(session.exec(statement).rowcount)
