"""Where in a book a class is stuck. The database sorts tries and questions into sections, and counts them."""

from collections.abc import Sequence
from typing import Any

from sqlalchemy import Select, case, func, literal, null, or_, select, union_all
from sqlmodel import Session, col

from app.access.tables import Member
from app.books.shelf import LoadedBook
from app.classes.marks import marks_of
from app.classes.places import place_of, section_at
from app.classes.progress_schemas import Difficulty
from app.classes.tables import SetExercise
from app.practice.schedule import MISSES
from app.practice.tables import Exercise
from app.tutor.history.tables import Conversation, Turn

_Events = Select[*tuple[Any, ...]]


def difficulties(
    session: Session, class_id: str, reading_ids: Sequence[str], book: LoadedBook
) -> list[Difficulty]:
    """Nothing counts from before a learner joined. Each page that lies in no section counts as one."""
    events = union_all(_tries(class_id, reading_ids, book.id), _questions(class_id, book.id)).subquery().c
    section = section_at(events.place.name, book.contents.topics, len(book.index.pages))
    stuck = or_(events.verdict.in_(MISSES), events.hinted)
    query = select(
        section.label("section"),
        func.count(events.user_id.distinct()).filter(stuck).label("learners_stuck"),
        func.sum(events.attempts).label("attempts"),
        func.sum(events.misses).label("misses"),
        func.count(events.hinted).label("questions"),
        *marks_of(events),
    )
    if session.get_bind().dialect.name == "postgresql":  # Compiling the search takes longer than running it.
        session.execute(select(func.set_config("jit", "off", True)))
    found = []
    for row in session.execute(query.group_by("section")).mappings():
        counts = dict(row)
        if (number := counts.pop("section")) is None:
            continue
        topic = book.contents.topics[number] if number >= 0 else None
        page = topic.section.first_page if topic else -number
        label = book.index.pages[page - 1].label
        title = (topic and topic.title) or f"Page {label}"
        found.append(
            Difficulty(book_id=book.id, book_title=book.title, title=title, page=page, label=label, **counts)
        )
    return found


def _tries(class_id: str, reading_ids: Sequence[str], book_id: str) -> _Events:
    """Of the learners' own exercises, and of the class's. Another class's are not its teachers' to see."""
    # Copies are many and JSON is slow to read, so each takes its place from its original.
    originals = (
        select(col(SetExercise.id), place_of(col(SetExercise.citation)).label("place"))
        .where(col(SetExercise.reading_id).in_(reading_ids), ~col(SetExercise.discarded))
        .cte()
        .prefix_with("MATERIALIZED")
    )
    query = select(
        col(Exercise.user_id),
        func.coalesce(originals.c.place, place_of(col(Exercise.citation))).label("place"),
        col(Exercise.attempts),
        col(Exercise.misses),
        col(Exercise.right_first),
        col(Exercise.verdict),
        col(Exercise.self_marked),
        null().label("hinted"),
    ).outerjoin_from(Exercise, originals, originals.c.id == Exercise.set_id)
    return _since_joining(query, class_id, Exercise.user_id, Exercise.created_at).where(
        col(Exercise.book_id) == book_id,
        col(Exercise.attempts) > 0,
        or_(col(Exercise.set_id).is_(None), originals.c.id.is_not(None)),
    )


def _questions(class_id: str, book_id: str) -> _Events:
    """In the columns of `_tries`. A question's place is that of its answer's first quote, or null."""
    quote = col(Turn.citations)[0]
    # As a filter, PostgreSQL would expect almost no row to pass this, and choose a plan for that.
    place = case((func.coalesce(quote["book_id"].as_string(), book_id) == book_id, place_of(quote)))
    # A first hint cites nothing, so one that does was asked for by someone whom a hint had not helped.
    hinted = col(Turn.mode) == "hint"
    query = select(col(Conversation.user_id), place, literal(0), literal(0), null(), null(), null(), hinted)
    query = _since_joining(
        query.join_from(Conversation, Turn), class_id, Conversation.user_id, Turn.created_at
    )
    return query.where(col(Conversation.book_id) == book_id, col(Turn.task) == "question")


def _since_joining(query: _Events, class_id: str, user_id: Any, at: Any) -> _Events:
    learner = (col(Member.class_id) == class_id, ~col(Member.teaches), col(Member.joined_at) <= at)
    return query.join(Member, col(Member.user_id) == user_id).where(*learner)
