"""What a learner has mastered, section by section, as their deck shows it."""

from collections import defaultdict
from collections.abc import Sequence
from datetime import datetime
from typing import Literal

from pydantic import BaseModel, Field

from app.books.shelf import LoadedBook
from app.practice.tables import Exercise

_FEWEST_KNOWN = 3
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
    state: Literal["not_started", "learning", "mastered"]


def mastery_of(book: LoadedBook, deck: Sequence[Exercise], at: datetime) -> list[Mastery]:
    """In the book's order. A chapter counts its sections' exercises too."""
    contents = book.contents
    tried: defaultdict[int | None, list[Exercise]] = defaultdict(list)
    chapters = {
        child.section.id: top.section.id for top in contents.topics for child in contents.children(top)
    }
    for exercise in (exercise for exercise in deck if exercise.attempts):
        topic = contents.topic_at(exercise.citation["page"], exercise.citation["start"])
        tried[topic.section.id if topic else None].append(exercise)
        if topic and topic.section.id in chapters:
            tried[chapters[topic.section.id]].append(exercise)

    def row(section: int | None, title: str, level: int, page: int) -> Mastery:
        its = tried[section]
        known = sum(each.verdict == "right" and each.due_at is not None and each.due_at > at for each in its)
        marked = sum(each.verdict != "unmarked" for each in its)
        mastered = known >= max(_FEWEST_KNOWN, _MASTERED_SHARE * marked)
        return Mastery(
            section=section,
            title=title,
            level=level,
            page=page,
            label=book.index.pages[page - 1].label,
            tried=marked,
            known=known,
            unmarked=len(its) - marked,
            state="mastered" if mastered else "learning" if its else "not_started",
        )

    rows = [row(t.section.id, t.title, t.section.level, t.section.first_page) for t in contents.topics]
    if not rows or tried[None]:
        rows.append(row(None, "Other pages" if rows else "The whole book", rows[0].level if rows else 1, 1))
    return rows
