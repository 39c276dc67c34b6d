"""The part of teaching that needs a book open: setting readings, writing their exercises, and progress."""

import asyncio

from app.access.books import Access
from app.access.tables import ClassBook
from app.accounts.tables import User
from app.books.shelf import Shelf
from app.classes.progress import ProgressReports
from app.classes.readings import Readings, scope_of
from app.classes.schemas import MoreExercises, NewReading, SetExerciseView
from app.classes.set_exercises import SetExercises
from app.classes.tables import Reading, SchoolClass
from app.db import Database
from app.errors import ConflictError
from app.library.service import no_such_book
from app.practice.schemas import PracticeRequest
from app.practice.service import Practice
from app.tutor.guidance import Guidance
from app.tutor.schemas import span_of


class Teaching:
    def __init__(self, database: Database, shelf: Shelf, practice: Practice) -> None:
        self._database = database
        self._shelf = shelf
        self._practice = practice
        self.readings = Readings(database)
        self._exercises = SetExercises(database)
        self.progress = ProgressReports(database, shelf)

    def set_reading(self, school_class: SchoolClass, teacher: User, new: NewReading) -> Reading:
        if not Access(self._database).may_see(teacher, new.book_id):
            raise no_such_book(new.book_id)
        span = span_of(self._shelf.get(new.book_id), new.scope)
        return self.readings.add(school_class, new, span)

    async def write_exercises(
        self, reading: Reading, teacher: User, more: MoreExercises
    ) -> list[SetExerciseView]:
        """Returns all that the reading then has."""
        had = await asyncio.to_thread(self._exercises.of, reading, discarded_too=True)
        request = PracticeRequest(scope=scope_of(reading), count=more.count, kind=more.kind)
        taught = await asyncio.to_thread(self._taught, reading)
        if not (cards := await self._practice.write(teacher.id, reading.book_id, request, had, taught)):
            raise ConflictError("These pages offer no more exercises of that kind. Try another kind.")
        await asyncio.to_thread(self._exercises.add, reading, cards)
        return await asyncio.to_thread(self._exercises.of, reading)

    def _taught(self, reading: Reading) -> Guidance:
        """The class's level and language, which are not the teacher's own."""
        with self._database.session() as session:
            held = session.get(ClassBook, (reading.class_id, reading.book_id))
        return Guidance.model_validate({"level": held.level, "language": held.language} if held else {})
