"""A learner's record in a book: what lessons and quizzes add to it, and what it says to do next."""

from collections.abc import Sequence
from datetime import date

from sqlmodel import select

from app.books.contents import Entry
from app.books.shelf import LoadedBook
from app.books.spans import Span
from app.classes.books import ClassBooks
from app.db import Database, now
from app.errors import InvalidInputError, NotFoundError
from app.index.book_index import Sentence
from app.lessons import wording
from app.lessons.dates import exam_date
from app.lessons.planning import Work, plan_day
from app.lessons.plans import Plans
from app.lessons.schemas import NewPlan, PlanView, Task
from app.lessons.standing import Standing, standing_of
from app.lessons.tables import StudyPlan
from app.library.service import no_such_book
from app.library.tables import Book
from app.practice.deck import Deck, exercise_of, idea_of
from app.practice.schedule import record_attempt
from app.practice.schemas import Card
from app.practice.tables import Exercise
from app.study.mastery import is_known
from app.tutor.schemas import Citation, Marking


class Record:
    """Each method blocks. `today` is the learner's own date, and by default UTC's."""

    def __init__(self, database: Database) -> None:
        self._database = database
        self._deck = Deck(database)
        self._class_books = ClassBooks(database)
        self.plans = Plans(database)

    def known(self, user_id: str, book_id: str) -> Sequence[Sentence]:
        """The quotes of the exercises that the learner has right, and that are not yet due again."""
        at = now()
        known = (each for each in self._deck.of(user_id, book_id) if is_known(each, at))
        return sorted(Citation.model_validate(each.citation).as_sentence() for each in known)

    def attempted(
        self,
        user_id: str,
        book_id: str,
        card_prompt: str,
        expected: str,
        citation: Citation,
        verdict: Marking,
    ) -> None:
        """A reply to a lesson's or a quiz's question, which joins the learner's deck the first time.

        One that they have discarded has the try counted, and stays discarded.
        """
        place = citation.model_copy(update={"header": None, "book_id": None, "book_title": None})
        card = Card(kind="question", prompt=card_prompt, expected=expected, citation=place)
        new = exercise_of(card, user_id, book_id)
        own = select(Exercise).filter_by(user_id=user_id, book_id=book_id, set_id=None)
        with self._database.session(exclusive=f"deck {user_id}") as session:
            if session.get(Book, book_id) is None:
                raise no_such_book(book_id)
            twins = [each for each in session.exec(own) if _is_same(each, new)]
            session.add(exercise := min(twins, key=lambda each: each.discarded, default=new))
            record_attempt(exercise, verdict, now())

    def progress(
        self, user_id: str, book: LoadedBook, spans: Sequence[Span], today: date | None = None
    ) -> str:
        """The answer to "How am I doing?", in Markdown. No spans are the whole book."""
        today = today or now().date()
        standing, plan = self._standing(user_id, book, spans), self._coming(user_id, book, today)
        if plan and not spans:  # What comes next is what the plan has next.
            planned = self._standing(user_id, book, _spans(book, plan.sections))
            day = plan_day(planned, (plan.exam_on - today).days)
        else:
            day = plan_day(standing, None)
        return wording.progress(standing, day, plan.exam_on if plan else None, today)

    def advice(
        self, user_id: str, book: LoadedBook, spans: Sequence[Span], words: str, today: date | None = None
    ) -> str:
        """The answer to "What should I revise first?", in Markdown. Words that give a date save the plan.

        Whatever the question leaves out, the chapters or the date, is taken from the saved plan.
        """
        today = today or now().date()
        named, plan = exam_date(words, today), self._coming(user_id, book, today)
        if named and named < today:
            return f"{wording.in_words(named)} has passed. Tell me the date of your next exam."
        spans = spans or _spans(book, plan.sections if plan else [])
        standing = self._standing(user_id, book, spans, words)
        saved: wording.Saved | None = None
        if named and standing.units:
            sections = self.plans.put(user_id, book.id, named, _sections(book, spans, standing)).sections
            saved = "plan" if sections or not spans or book.whole in spans else "date"
        exam_on = named or (plan.exam_on if plan else None)
        day = plan_day(standing, (exam_on - today).days if exam_on else None)
        return wording.advice(standing, day, exam_on, today, saved=saved)

    def set_plan(self, user_id: str, book: LoadedBook, new: NewPlan, today: date) -> PlanView:
        if new.exam_on < today:
            raise InvalidInputError(f"{wording.in_words(new.exam_on)} has passed. Give today or a later day.")
        for section in new.sections:
            book.span_of_section(section)  # raises if there is none
        return self._view(self.plans.put(user_id, book.id, new.exam_on, new.sections), book, today)

    def plan(self, user_id: str, book: LoadedBook, today: date) -> PlanView:
        if (plan := self.plans.find(user_id, book.id)) is None:
            raise NotFoundError("You have no plan for this book. Give your exam's date to make one.")
        return self._view(plan, book, today)

    def _view(self, plan: StudyPlan, book: LoadedBook, today: date) -> PlanView:
        standing = self._standing(plan.user_id, book, _spans(book, plan.sections))
        day = plan_day(standing, days_left := (plan.exam_on - today).days)
        return PlanView(
            exam_on=plan.exam_on,
            sections=plan.sections,
            days_left=days_left,
            mastered=len(standing.mastered),
            of=len(standing.units),
            today=[_task(work) for work in day.work],
            note=day.note,
        )

    def _coming(self, user_id: str, book: LoadedBook, today: date) -> StudyPlan | None:
        plan = self.plans.find(user_id, book.id)
        return plan if plan and plan.exam_on >= today else None

    def _standing(self, user_id: str, book: LoadedBook, spans: Sequence[Span], asked: str = "") -> Standing:
        guidance = self._class_books.guidance(user_id, book.id)
        return standing_of(book, spans, self._deck.of(user_id, book.id), guidance, now(), asked)


def _is_same(held: Exercise, new: Exercise) -> bool:
    """A model may word the question or the key differently another time."""
    asked_there = held.prompt == new.prompt and held.citation["page"] == new.citation["page"]
    return asked_there or idea_of(held) == idea_of(new)


def _spans(book: LoadedBook, sections: Sequence[int]) -> list[Span]:
    """A book that has been read again may have lost some of them."""
    return [Span.of_entry(e) for e in book.contents.entries if e.section.id in sections]


def _sections(book: LoadedBook, spans: Sequence[Span], standing: Standing) -> list[int]:
    """A run of pages is kept as the sections that it touches."""
    if book.whole in spans:
        return []
    named = [span.entry for span in spans]
    entries = named if all(named) else _sections_touched(standing)
    return [entry.section.id for entry in entries if entry]


def _sections_touched(standing: Standing) -> list[Entry | None]:
    """An opening's id is its whole chapter's, so it is left out unless there is nothing else."""
    units = [unit for unit in standing.units if not unit.is_opening] or standing.units
    return [unit.entry for unit in units]


def _task(work: Work) -> Task:
    unit = work.unit
    return Task(
        do=work.do,
        section=unit.entry.section.id if unit and unit.entry else None,
        pages=unit.pages if unit else None,
        title=unit.title if unit else "Questions that are due",
        why=work.why,
        minutes=work.minutes,
    )
