"""Written exercises that are kept for the next learner, among the other things made from a book alone."""

import asyncio
from collections.abc import Awaitable, Callable
from weakref import WeakValueDictionary

from app.db import Database
from app.practice.schemas import Card
from app.tutor.history.kept_summaries import Summaries


class Bank:
    def __init__(self, database: Database) -> None:
        self._kept = Summaries(database)
        self._locks = WeakValueDictionary[tuple[str, str], asyncio.Lock]()

    async def card(self, book_id: str, name: str, write: Callable[[], Awaitable[Card | None]]) -> Card | None:
        """Written once, though a whole class asks at the same moment. That none came out is kept too."""
        async with self._locks.setdefault((book_id, name), asyncio.Lock()):
            if kept := await asyncio.to_thread(self._kept.find, book_id, name):
                return Card.model_validate_json(kept.text) if kept.text else None
            card = await write()
            text = card.model_dump_json() if card else ""
            await asyncio.to_thread(self._kept.keep, book_id, name, text, [], [])
            return card
