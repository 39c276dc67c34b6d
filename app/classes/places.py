"""Places in a book as numbers, which the database can sort into sections without loading a row."""

from collections.abc import Sequence
from typing import Any

from sqlalchemy import BigInteger, ColumnElement, Integer, cast, literal_column

from app.books.contents import Entry

_PAGE = 2**32
"""A place is its page times this, plus its offset in the page."""

_Run = tuple[int, str]
"""The place where a run of text begins, and the SQL for its section."""


def place_of(citation: Any) -> ColumnElement[int]:
    start: ColumnElement[int] = citation["start"].as_integer()
    return cast(citation["page"].as_integer(), BigInteger) * _PAGE + start


def section_at(column: str, topics: Sequence[Entry], pages: int) -> ColumnElement[int]:
    """`Contents.topic_at`, for the place in that column: an index into `topics`, or else minus the page.

    It is a binary search, written as text: as objects, that of a long outline takes seconds to build.
    """

    def search(runs: list[_Run]) -> str:
        if not (middle := len(runs) // 2):
            return runs[0][1]
        earlier, later = search(runs[:middle]), search(runs[middle:])
        return f"CASE WHEN {column} < {runs[middle][0]} THEN {earlier} ELSE {later} END"

    runs = _runs(topics, pages, f"-({column} / {_PAGE})")
    return literal_column(f"CASE WHEN {column} IS NOT NULL THEN {search(runs)} END", Integer)


def _runs(topics: Sequence[Entry], pages: int, outside: str) -> list[_Run]:
    """In the book's order. `outside` is the SQL for text that lies in no topic."""
    begins = [page * _PAGE + offset for page, offset in (topic.begins for topic in topics)]
    ends = [page * _PAGE + int(min(offset, _PAGE)) for page, offset in (topic.ends for topic in topics)]
    waiting = sorted(range(len(topics)), key=lambda n: (-begins[n], -topics[n].section.level, n))
    begun: list[int] = []
    runs, end = [], (pages + 1) * _PAGE
    for place in sorted(place for place in {0, *begins, *ends} if place < end):
        while waiting and begins[waiting[-1]] <= place:
            begun.append(waiting.pop())
        while begun and ends[begun[-1]] <= place:
            begun.pop()
        runs.append((place, str(begun[-1]) if begun else outside))
    # An old quote may lie past the end of a book that was read again.
    return [*runs, (end, str(begun[-1] if begun else -pages))]
