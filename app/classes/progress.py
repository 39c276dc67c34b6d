"""How far a class has got, and where it is stuck. `TEACHERS_SEE` promises that it shows no more."""

import asyncio
from collections.abc import Iterator
from functools import partial

from app.accounts.tables import User
from app.books.shelf import Shelf
from app.classes.books import ClassBooks
from app.classes.difficulties import difficulties
from app.classes.progress_schemas import Difficulty, Progress, ProgressQuery
from app.classes.readings import Readings
from app.classes.service import learner_count
from app.classes.standings import standings
from app.classes.tables import SchoolClass
from app.db import Database, Transaction
from app.db.interruptible import read_interruptibly
from app.errors import ConflictError

_MOST_AT_ONCE = 2


class ProgressReports:
    def __init__(self, database: Database, shelf: Shelf) -> None:
        self._database = database
        self._shelf = shelf
        self._turns = asyncio.Semaphore(_MOST_AT_ONCE)

    async def of(self, school_class: SchoolClass, teacher: User, query: ProgressQuery) -> Progress:
        """It waits its turn without holding a thread or a connection, and stops when it is cancelled."""
        async with self._turns:
            return await read_interruptibly(self._database, partial(self._of, school_class, teacher, query))

    def _of(
        self, school_class: SchoolClass, teacher: User, query: ProgressQuery, transaction: Transaction
    ) -> Progress:
        readings = Readings(self._database).of(school_class, teacher, drafts=False)
        ids = [reading.id for reading in readings]
        with transaction() as session:
            count = learner_count(session, school_class)
            learners = standings(session, school_class.id, ids, query.limit, query.offset)
        sections = self._sections(school_class, teacher, ids, transaction) if query.sections else ()
        worst = sorted(sections, key=_worst_first)[: query.sections]
        return Progress(readings=readings, learners=learners, learner_count=count, sections=worst)

    def _sections(
        self, school_class: SchoolClass, teacher: User, reading_ids: list[str], transaction: Transaction
    ) -> Iterator[Difficulty]:
        for held in ClassBooks(self._database).of(school_class, teacher):
            try:
                book = self._shelf.get(held.book_id)
            except ConflictError:  # nobody has asked a book that is still being read
                continue
            with transaction() as session:
                found = difficulties(session, school_class.id, reading_ids, book)
            yield from found


def _worst_first(section: Difficulty) -> tuple[int, int, int, int, str]:
    return -section.learners_stuck, -section.misses, -section.questions, section.page, section.title
