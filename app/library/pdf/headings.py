"""Infer a book's sections from its headings: what they say, and how large they are."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import compress, dropwhile

from app.library.pdf.lines import Line, Role
from app.library.reading.outline import (
    CHAPTER,
    LONGEST_TITLE,
    PART,
    SECTION_NUMBER,
    Opening,
    among_chapters,
    names_division,
)
from app.library.text import ends_sentence

# As multiples of a size.
_LARGER = 1.15
_SAME = 0.93
_DEEPEST = 3
_TITLE_PAGES = 0.05
_TOP_LINES = 3
_PART_LEVEL = 0


@dataclass(frozen=True)
class _Candidate:
    title: str
    size: float
    page: int
    starts_page: bool

    def at(self, level: int) -> Opening:
        return Opening(self.title, level, self.page)


class Headings:
    def __init__(self, pages: Sequence[Sequence[Line]], body_size: float) -> None:
        """Takes each page's lines in reading order, without the entries of a contents or an index."""
        self._page_count = len(pages)
        self._found = [
            heading
            for number, lines in enumerate(pages, start=1)
            for heading in _on_page(lines, number, body_size)
        ]
        self._body_size = body_size

    def by_name(self) -> list[Opening]:
        """For a book whose chapters call themselves so. Its preface and index are set as they are."""
        named = [heading for heading in self._found if _is_named(heading, CHAPTER)]
        sections = list(compress(named, among_chapters([heading.title for heading in named])))
        chapters = _first_of_each([heading for heading in named if heading not in sections])
        if len(chapters) < 2:
            return []
        size = sorted(heading.size for heading in chapters)[len(chapters) // 2]
        large = size >= _LARGER * self._body_size
        openings = []
        for heading in self._after_title_pages(chapters[0].page):
            if _is_named(heading, PART):
                openings.append(heading.at(_PART_LEVEL))
            elif heading in chapters and heading.size >= _SAME**2 * size:
                openings.append(heading.at(1))
            elif heading in sections:
                openings.append(heading.at(2))
            elif number := SECTION_NUMBER.match(heading.title):
                openings.append(heading.at(1 + number[1].count(".")))
            elif large and not _is_named(heading, CHAPTER):
                openings.append(
                    heading.at(1 if heading.size >= _SAME * size and heading.starts_page else _DEEPEST)
                )
        return openings

    def by_size(self) -> list[Opening]:
        """The largest size that recurs is the chapters', and the next ones are their sections'."""
        headings = self._after_title_pages(self._page_count)
        tiers: list[float] = []
        for size in sorted({heading.size for heading in headings}, reverse=True):
            pages = {heading.page for heading in headings if _SAME * size <= heading.size <= size}
            if len(pages) > 1 and not (tiers and size >= tiers[-1]):
                tiers.append(_SAME * size)
        tiers = tiers[:_DEEPEST]
        if tiers:  # What is larger than the chapters' titles, and comes before them, is the book's.
            headings = list(dropwhile(lambda heading: _SAME * heading.size > tiers[0], headings))
        return [
            heading.at(1 + sum(heading.size < smallest for smallest in tiers))
            for heading in headings
            if tiers and heading.size >= tiers[-1]
        ]

    def _after_title_pages(self, first_chapter: int) -> list[_Candidate]:
        """The large lines on a long book's first few pages are its title and its authors."""
        last = min(first_chapter - 1, 4, int(_TITLE_PAGES * self._page_count))
        return [
            heading for heading in self._found if heading.page > last or SECTION_NUMBER.match(heading.title)
        ]


def _is_named(heading: _Candidate, kind: re.Pattern[str]) -> bool:
    return names_division(heading.title) and kind.match(heading.title) is not None


def _first_of_each(chapters: Sequence[_Candidate]) -> list[_Candidate]:
    """A running head that was missed says the same as its chapter's title, again and again."""
    marks = [mark[0].lower() for heading in chapters if (mark := CHAPTER.match(heading.title))]
    return [heading for n, heading in enumerate(chapters) if n == 0 or marks[n] != marks[n - 1]]


def _on_page(lines: Sequence[Line], page: int, body_size: float) -> list[_Candidate]:
    found: list[_Candidate] = []
    last = None
    for n, line in enumerate(lines):
        large = line.size >= _LARGER * body_size and _is_worded(line.text) and line.role is Role.TEXT
        if last is not None and n == last + 1 and _continues(found[-1], lines[last], line, large=large):
            found[-1] = replace(
                found[-1], title=f"{found[-1].title} {line.text}", size=max(found[-1].size, line.size)
            )
        elif large or (n < _TOP_LINES and names_division(line.text) and _stands_alone(lines, n)):
            found.append(_Candidate(line.text, line.size, page, starts_page=n < 2))
        else:
            continue
        last = n
    return [heading for heading in found if len(heading.title) <= LONGEST_TITLE]


def _continues(heading: _Candidate, above: Line, line: Line, *, large: bool) -> bool:
    """A title may follow "Chapter 3" on a line of its own, and may need several."""
    if SECTION_NUMBER.match(line.text) or names_division(line.text):
        return False
    if CHAPTER.fullmatch(heading.title.rstrip(".:")) or PART.fullmatch(heading.title.rstrip(".:")):
        return large or (len(line.text) < LONGEST_TITLE / 3 and not ends_sentence(line.text))
    return large and _SAME < line.size / above.size < 1 / _SAME and line.top - above.bottom < line.size


def _stands_alone(lines: Sequence[Line], n: int) -> bool:
    return n + 1 == len(lines) or not lines[n + 1].text[0].islower()


def _is_worded(text: str) -> bool:
    """Formulas have large characters too."""
    return sum(map(str.isalpha, text)) >= max(2, len(text) / 3) and "=" not in text
