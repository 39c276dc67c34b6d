"""What a learner has mastered, section by section, as their deck shows it."""

import math
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import datetime
from typing import Literal

from pydantic import BaseModel, Field

from app.books.contents import Contents, Entry
from app.books.lesson_steps import Step, all_steps
from app.books.shelf import LoadedBook
from app.practice.schedule import MISSES
from app.practice.tables import Exercise

State = Literal["not_started", "learning", "mastered"]

_KNOWN_FOR_EACH_STEP = 2 / 3
_MASTERED_SHARE = 0.8


class Mastery(BaseModel):
    section: int | None = Field(description="Its id in the outline. Null for what lies in no section.")
    title: str
    level: int
    page: int
    label: str
    tried: int = Field(description="Without those that are `unmarked`.")
    known: int = Field(description="Right at the latest try, and not yet due again.")
    unmarked: int = Field(description="Whose latest reply has no verdict. They count for nothing either way.")
    steps: int = Field(description="Of its lesson. 0 if it has nothing to teach, as a glossary has not.")
    state: State


@dataclass
class Tally:
    """What a part of a book has to teach, and the exercises on it that one learner has tried."""

    steps: list[Step] = field(default_factory=list)
    tried: list[Exercise] = field(default_factory=list)

    @classmethod
    def of_all(cls, parts: Sequence["Tally"]) -> "Tally":
        return cls([s for part in parts for s in part.steps], [e for part in parts for e in part.tried])

    @property
    def right(self) -> int:
        """At the latest try, however long ago."""
        return sum(each.verdict == "right" for each in self.tried)

    @property
    def missed(self) -> int:
        return sum(each.verdict in MISSES for each in self.tried)

    @property
    def needed(self) -> int:
        """How many must be known. A lesson asks one question a step, so taking it well is enough."""
        return max(1, math.ceil(_KNOWN_FOR_EACH_STEP * len(self.steps)))

    def known(self, at: datetime) -> int:
        return sum(is_known(each, at) for each in self.tried)

    def suffices(self, count: int) -> bool:
        """Whether to know that many is to have mastered it."""
        return count >= max(self.needed, _MASTERED_SHARE * (self.right + self.missed))

    def state(self, at: datetime) -> State:
        return "mastered" if self.suffices(self.known(at)) else "learning" if self.tried else "not_started"


def is_known(exercise: Exercise, at: datetime) -> bool:
    return exercise.verdict == "right" and exercise.due_at is not None and exercise.due_at > at


def mastery_of(book: LoadedBook, deck: Sequence[Exercise], at: datetime) -> list[Mastery]:
    """In the book's order. A chapter counts its sections' exercises too, and needs each section mastered."""
    own, under = tallies(book, deck), subtopics(book.contents)

    def row(section: int | None, title: str, level: int, page: int) -> Mastery:
        parts = [own[topic.section.id] for topic in under.get(section, [])]
        whole = Tally.of_all([own[section], *parts])
        taught = [topic.section.id for topic in under.get(section, []) if own[topic.section.id].steps]
        state = whole.state(at)
        if state == "mastered" and any(own[id_].state(at) != state for id_ in taught if not under[id_]):
            state = "learning"
        return Mastery(
            section=section,
            title=title,
            level=level,
            page=page,
            label=book.index.pages[page - 1].label,
            tried=whole.right + whole.missed,
            known=whole.known(at),
            unmarked=len(whole.tried) - whole.right - whole.missed,
            steps=len(whole.steps),
            state=state,
        )

    rows = [row(t.section.id, t.title, t.section.level, t.section.first_page) for t in book.contents.topics]
    if not rows or own[None].tried:
        rows.append(row(None, "Other pages" if rows else "The whole book", rows[0].level if rows else 1, 1))
    return rows


def subtopics(contents: Contents) -> dict[int | None, list[Entry]]:
    """By a topic's id, the topics that lie inside it, at any depth."""
    under: dict[int | None, list[Entry]] = {topic.section.id: [] for topic in contents.topics}
    above: list[Entry] = []
    for topic in contents.topics:
        above = [outer for outer in above if outer.section.level < topic.section.level]
        for outer in above:
            if outer.holds(*topic.begins):
                under[outer.section.id].append(topic)
        above.append(topic)
    return under


def tallies(book: LoadedBook, deck: Sequence[Exercise]) -> defaultdict[int | None, Tally]:
    """By a topic's id, that of its own text, without its subtopics'."""
    found, steps = defaultdict[int | None, Tally](Tally), all_steps(book)
    for step in steps:
        found[step.topic].steps.append(step)
    starts = [step.pieces[0] for step in steps]
    for exercise in (exercise for exercise in deck if exercise.attempts):
        piece = piece_of(book, exercise)
        place = bisect_right(starts, piece)
        topic = book.contents.topic_at(exercise.citation["page"], exercise.citation["start"])
        if place and piece <= steps[place - 1].pieces[-1]:
            found[steps[place - 1].topic].tried.append(exercise)
        elif topic and not found[topic.section.id].steps:
            found[_where_taught(book, exercise, topic, steps[:place])].tried.append(exercise)
        else:
            found[topic.section.id if topic else None].tried.append(exercise)
    return found


def piece_of(book: LoadedBook, exercise: Exercise) -> int:
    """The place in the book's layout where its quote begins."""
    page, start = exercise.citation["page"], exercise.citation["start"]
    return book.layout.touching(page, start, start).start


def _where_taught(book: LoadedBook, exercise: Exercise, topic: Entry, earlier: Sequence[Step]) -> int | None:
    """A term from a chapter's glossary counts for the section that says most of it.

    A teacher's does not, since that section's title would point to the answer.
    """
    chapter, term = book.contents.chapter_of(topic), exercise.expected.casefold()
    if chapter and term and exercise.set_id is None:
        start = book.layout.touching(*chapter.begins, chapter.begins[1]).start
        own = (step for step in earlier if step.pieces[-1] >= start)
        uses = [(book.layout.text_of(step.pieces).casefold().count(term), step) for step in own]
        if (most := max(uses, key=lambda each: each[0], default=None)) and most[0]:
            return most[1].topic
    return topic.section.id
