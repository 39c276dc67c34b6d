"""Which books are open on any of a library's servers, so that each can have them ready."""

from collections.abc import Mapping
from datetime import datetime, timedelta
from typing import NamedTuple

from sqlmodel import col, delete, select

from app.db import Database, now
from app.library.tables import Book
from app.telemetry.tables import PathName
from app.tutor.history.tables import OpenBook
from app.tutor.schemas import OpenRequest, RefragOptions, Scope


class Use(NamedTuple):
    book_id: str
    scope: Scope | None
    path: PathName | None
    refrag: RefragOptions

    @classmethod
    def of(cls, book_id: str, request: OpenRequest) -> "Use":
        return cls(book_id, request.scope, request.path, request.refrag)

    @property
    def request(self) -> OpenRequest:
        return OpenRequest(scope=self.scope, path=self.path, refrag=self.refrag)


class OpenBooks:
    def __init__(self, database: Database, idle_s: float) -> None:
        self._database = database
        self._idle_s = idle_s

    def exchange(self, ages_s: Mapping[Use, float]) -> dict[Use, float]:
        """Tell how long ago this server's latest uses were, and learn the same of every server's."""
        with self._database.session(exclusive="open books") as session:
            session.exec(delete(OpenBook).where(col(OpenBook.used_at) < _ago(self._idle_s)))
            named = select(Book.id).where(col(Book.id).in_({use.book_id for use in ages_s}))
            still_held = set(session.exec(named.with_for_update(read=True, key_share=True)))
            for use in (use for use in ages_s if use.book_id in still_held):
                request = use.request.model_dump_json()
                session.merge(OpenBook(book_id=use.book_id, request=request, used_at=_ago(ages_s[use])))
            rows = session.exec(select(OpenBook)).all()
        return {
            Use.of(row.book_id, OpenRequest.model_validate_json(row.request)): (
                now() - row.used_at
            ).total_seconds()
            for row in rows
        }

    def close(self, book_id: str) -> None:
        with self._database.session() as session:
            session.exec(delete(OpenBook).where(col(OpenBook.book_id) == book_id))


def _ago(seconds: float) -> datetime:
    return now() - timedelta(seconds=seconds)
