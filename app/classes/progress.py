"""How far a class has got, and where it is stuck. `TEACHERS_SEE` promises that it shows no more."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any

from sqlmodel import Session, col, select

from app.access.tables import Member
from app.books.contents import Entry
from app.books.shelf import LoadedBook
from app.classes.progress_schemas import Difficulty, LearnerProgress, Standing
from app.classes.schemas import MemberView, ReadingView
from app.classes.tables import ReadingDone, SchoolClass, SetExercise
from app.practice.tables import Exercise
from app.tutor.history.tables import Conversation, Turn


@dataclass
class _Tally:
    stuck: set[str] = field(default_factory=set)
    attempts: int = 0
    misses: int = 0
    questions: int = 0


def of_learners(
    session: Session, learners: Sequence[MemberView], readings: Sequence[ReadingView]
) -> list[LearnerProgress]:
    ids = [reading.id for reading in readings]
    marked = session.exec(select(ReadingDone).where(col(ReadingDone.reading_id).in_(ids)))
    done_at = {(done.user_id, done.reading_id): done.done_at for done in marked}
    tried: defaultdict[tuple[str, str], list[Exercise]] = defaultdict(list)
    query = select(Exercise, SetExercise.reading_id).join(SetExercise, col(SetExercise.id) == Exercise.set_id)
    for copy, reading_id in session.exec(query.where(col(SetExercise.reading_id).in_(ids))):
        if copy.attempts:
            tried[copy.user_id, reading_id].append(copy)

    def standing(user_id: str, reading_id: str) -> Standing:
        right = [copy for copy in tried[user_id, reading_id] if copy.verdict == "right"]
        return Standing(
            reading_id=reading_id,
            done_at=done_at.get((user_id, reading_id)),
            answered=len(tried[user_id, reading_id]),
            right=len(right),
            claimed=sum(copy.self_marked for copy in right),
        )

    return [
        LearnerProgress(id=each.id, name=each.name, readings=[standing(each.id, id_) for id_ in ids])
        for each in learners
    ]


def difficulties(session: Session, school_class: SchoolClass, book: LoadedBook) -> Iterator[Difficulty]:
    """Nothing counts from before a learner joined. In a book without an outline, each page is a section."""
    tallies: defaultdict[tuple[str, int], _Tally] = defaultdict(_Tally)

    def at(citation: dict[str, Any]) -> _Tally:
        page = min(citation["page"], len(book.index.pages))
        entry: Entry | None = book.contents.topic_at(page, citation["start"])
        return tallies[(entry.title, entry.section.first_page) if entry else ("", page)]

    learners = (Member.class_id == school_class.id, ~col(Member.teaches))
    practised = select(Exercise).join(Member, col(Member.user_id) == Exercise.user_id)
    recent = (Exercise.book_id == book.id, Exercise.attempts > 0, Exercise.created_at >= Member.joined_at)
    for exercise in session.exec(practised.where(*learners, *recent)):
        tally = at(exercise.citation)
        tally.attempts += exercise.attempts
        tally.misses += exercise.misses
        if exercise.verdict in ("wrong", "partly"):
            tally.stuck.add(exercise.user_id)

    asked = (
        select(Conversation.user_id, Turn.mode, Turn.citations)
        .join(Turn)
        .join(Member, col(Member.user_id) == Conversation.user_id)
        .where(Conversation.book_id == book.id, Turn.task == "question", Turn.created_at >= Member.joined_at)
    )
    for user_id, mode, citations in session.exec(asked.where(*learners)):
        # A first hint cites nothing, so one that does was asked for by someone whom a hint had not helped.
        if citations and citations[0].get("book_id") in (None, book.id):
            (tally := at(citations[0])).questions += 1
            if mode == "hint":
                tally.stuck.add(user_id)

    for (title, page), tally in tallies.items():
        label = book.index.pages[page - 1].label
        yield Difficulty(
            book_id=book.id,
            book_title=book.title,
            title=title or f"Page {label}",
            page=page,
            label=label,
            learners_stuck=len(tally.stuck),
            attempts=tally.attempts,
            misses=tally.misses,
            questions=tally.questions,
        )
