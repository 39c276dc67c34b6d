"""When a book is read again, move what learners have saved to where its words now are."""

import re
from collections.abc import Iterable, Sequence
from functools import cache
from typing import Any, TypeVar

from rapidfuzz import fuzz
from sqlmodel import Session, select
from sqlmodel.sql.expression import SelectOfScalar

from app.books.locating import folded
from app.classes.tables import Reading, SetExercise
from app.library.reading.document import PageText
from app.practice.tables import Exam, Exercise
from app.study.tables import Note
from app.tutor.history.tables import Conversation, Turn

_ALIKE = 75  # of 100
_NEARBY_PAGES = 3
_UNMISTAKABLE_LETTERS = 25
_LONGEST_WORD = 20
# The rest of a word and its signs. In a script with no spaces, only the signs.
_WORD_START = re.compile(r"(?:(?<=\s)|^)[^\s\u3000-\u9fff]*\Z")
_WORD_END = re.compile(r"[^\s\u3003-\u9fff]*")

_Row = TypeVar("_Row")
_Place = tuple[int, int, int]
"""A page, and a span of its text or of its letters."""


def relocate_citations(session: Session, book_id: str, pages: Sequence[PageText]) -> None:
    """`pages` are the new ones. What is in the bin moves too, since it may come back."""
    moved = Relocator(pages).moved

    def every(query: SelectOfScalar[_Row]) -> Iterable[_Row]:
        return session.exec(query.execution_options(hidden_too=True))

    for turn in every(select(Turn).join(Conversation).where(Conversation.book_id == book_id)):
        turn.citations = [each if each.get("book_id") else moved(each) for each in turn.citations]
    for note in every(select(Note).where(Note.book_id == book_id)):
        note.citations = [moved(citation) for citation in note.citations]
    for exercise in every(select(Exercise).where(Exercise.book_id == book_id)):
        exercise.citation = moved(exercise.citation)
    for original in every(select(SetExercise).join(Reading).where(Reading.book_id == book_id)):
        original.citation = moved(original.citation)
    for exam in every(select(Exam).where(Exam.book_id == book_id)):
        exam.cards = [card | {"citation": moved(card["citation"])} for card in exam.cards]


class Relocator:
    """Only letters and digits are compared, since a new reading mostly changes the signs between them."""

    def __init__(self, pages: Sequence[PageText]) -> None:
        self._pages = pages
        self._folded = cache(lambda page: folded(pages[page - 1].text))
        self._find = cache(self._found)

    def moved(self, citation: dict[str, Any]) -> dict[str, Any]:
        """One whose words are gone keeps them and its page, and marks nothing there."""
        page = min(citation["page"], len(self._pages))
        page, start, end = self._find(citation["quote"], page, citation["start"]) or (page, 0, 0)
        now = self._pages[page - 1]
        quote = now.text[start:end] or citation["quote"]
        return citation | {"page": page, "label": now.label, "quote": quote, "start": start, "end": end}

    def _found(self, quote: str, page: int, start: int) -> _Place | None:
        if self._pages[page - 1].text.startswith(quote, start):
            return page, start, start + len(quote)
        wanted = folded(quote)[0]
        # Pages that are cut by length may all have moved.
        by_distance = sorted(range(1, len(self._pages) + 1), key=lambda other: abs(other - page))
        nearby = by_distance[: 1 + 2 * _NEARBY_PAGES]
        anywhere = by_distance if len(wanted) >= _UNMISTAKABLE_LETTERS else nearby
        found = wanted and (self._exactly(wanted, anywhere, start) or self._most_nearly(wanted, nearby))
        if not found:
            return None
        page, first, last = found
        offsets = self._folded(page)[1]
        return page, *_with_its_signs(self._pages[page - 1].text, offsets[first], offsets[last - 1] + 1)

    def _exactly(self, wanted: str, pages: Sequence[int], near: int) -> _Place | None:
        for page in pages:
            letters, offsets = self._folded(page)
            if starts := [found.start() for found in re.finditer(re.escape(wanted), letters)]:
                first = min(starts, key=lambda start: abs(offsets[start] - near))
                return page, first, first + len(wanted)
        return None

    def _most_nearly(self, wanted: str, pages: Sequence[int]) -> _Place | None:
        fits = {
            (page, fit.dest_start, fit.dest_end): fit.score
            for page in pages
            if (fit := fuzz.partial_ratio_alignment(wanted, self._folded(page)[0], score_cutoff=_ALIKE))
            and fit.dest_end - fit.dest_start > len(wanted) / 2
        }
        return max(fits, key=fits.__getitem__, default=None)


def _with_its_signs(text: str, start: int, end: int) -> tuple[int, int]:
    head, tail = _WORD_START.search(text[max(0, start - _LONGEST_WORD) : start]), _WORD_END.match(text, end)
    return start - (len(head[0]) if head else 0), tail.end() if tail else end
