"""Summaries that are kept for the next learner."""

from contextlib import suppress

from sqlalchemy.exc import IntegrityError

from app.db import Database
from app.tutor.history.tables import KeptSummary
from app.tutor.schemas import Citation


class Summaries:
    def __init__(self, database: Database) -> None:
        self._database = database

    def find(self, book_id: str, key: str) -> KeptSummary | None:
        with self._database.session() as session:
            return session.get(KeptSummary, (book_id, key))

    def keep(self, book_id: str, key: str, text: str, citations: list[Citation], notes: list[str]) -> None:
        cited = [citation.model_dump() for citation in citations]
        # Another learner's was finished first, or the book is gone.
        with suppress(IntegrityError), self._database.session() as session:
            session.add(KeptSummary(book_id=book_id, key=key, text=text, citations=cited, notes=notes))
