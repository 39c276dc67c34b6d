"""Stored plans: one for each learner and book, which nobody else sees."""

from collections.abc import Sequence
from datetime import date

from app.db import Database
from app.lessons.tables import StudyPlan
from app.library.service import no_such_book
from app.library.tables import Book


class Plans:
    def __init__(self, database: Database) -> None:
        self._database = database

    def find(self, user_id: str, book_id: str) -> StudyPlan | None:
        with self._database.session() as session:
            return session.get(StudyPlan, (user_id, book_id))

    def put(self, user_id: str, book_id: str, exam_on: date, sections: Sequence[int]) -> StudyPlan:
        plan = StudyPlan(user_id=user_id, book_id=book_id, exam_on=exam_on, sections=sorted(set(sections)))
        with self._database.session(exclusive=f"plans {user_id}") as session:
            if session.get(Book, book_id) is None:
                raise no_such_book(book_id)
            session.merge(plan)
        return plan

    def delete(self, user_id: str, book_id: str) -> None:
        with self._database.session(exclusive=f"plans {user_id}") as session:
            if plan := session.get(StudyPlan, (user_id, book_id)):
                session.delete(plan)
