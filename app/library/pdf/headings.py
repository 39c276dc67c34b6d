"""Infer a book's sections from its headings: how they are tagged, what they say, and how they are set."""

import re
from collections import defaultdict
from collections.abc import Sequence
from itertools import compress, dropwhile, groupby, pairwise
from typing import NamedTuple

from app.library.pdf.candidates import LARGER, SAME, Candidate, Page, candidates_in
from app.library.pdf.items import comes_next
from app.library.pdf.lettering import Face
from app.library.pdf.lines import Role
from app.library.pdf.prose import run_on
from app.library.pdf.spelling import BREAK
from app.library.pdf.tags import Tags
from app.library.reading.outline import (
    CHAPTER,
    LONGEST_TITLE,
    PART,
    SECTION_NUMBER,
    Opening,
    among_chapters,
    names_division,
)

_DEEPEST, _MOST_LEVELS = 3, 4
_TITLE_PAGES = 0.05
_PART_LEVEL = 0
_IN_TURN = 0.7
_UNNUMBERED = 9
"""As a depth, it ranks after every numbered style of its size."""
_LETTERED = re.compile(r"[A-H]\. ")


class _Style(NamedTuple):
    """The headings of one level share one."""

    size: float
    face: Face | None
    depth: int
    """How many parts their numbers have."""
    in_capitals: bool


def from_tags(pages: Sequence[Page], tags: Sequence[Tags]) -> list[Opening]:
    openings = []
    for number, (page, own) in enumerate(zip(pages, tags, strict=True), start=1):
        tagged = [
            (own.headings.get(words[-1].content), line) for line, words in page if line.role is Role.TEXT
        ]
        for heading, lines in groupby(tagged, key=lambda each: each[0]):
            title = run_on([line for _, line in lines]).text.replace(BREAK, "") if heading else ""
            if heading and len(title) <= LONGEST_TITLE:
                openings.append(Opening(title, heading.level, number))
    return openings if len(openings) > 1 else []


class Headings:
    def __init__(self, pages: Sequence[Page], body_size: float) -> None:
        """Takes each page's lines in reading order, without the entries of a contents or an index."""
        self._page_count, self._body_size = len(pages), body_size
        self._found = candidates_in(pages, body_size)

    def by_name(self) -> list[Opening]:
        """For a book whose chapters call themselves so. Its preface and index are set as they are."""
        named = [heading for heading in self._found if _is_named(heading, CHAPTER)]
        sections = list(compress(named, among_chapters([heading.title for heading in named])))
        chapters = _first_of_each([heading for heading in named if heading not in sections])
        if len(chapters) < 2 or all(heading.title.lower().startswith("appendix") for heading in chapters):
            return []
        size = sorted(heading.size for heading in chapters)[len(chapters) // 2]
        large = size >= LARGER * self._body_size
        headings = self._after_title_pages(chapters[0].page)
        lesser = _levels(
            [heading for heading in headings if heading.size < SAME * size and heading not in named]
        )
        openings = []
        for heading in headings:
            level = None
            if _is_named(heading, PART):
                level = _PART_LEVEL
            elif heading in chapters and heading.size >= SAME**2 * size:
                level = 1
            elif heading in sections:
                level = 2
            elif SECTION_NUMBER.match(heading.title) and (heading.is_large or heading in lesser):
                level = len(heading.number)
            elif heading in lesser and lesser[heading] < _DEEPEST:
                level = 1 + lesser[heading]
            elif large and heading.is_large and not _is_named(heading, CHAPTER):
                level = 1 if heading.size >= SAME * size and heading.starts_page else _DEEPEST
            if level is not None:
                openings.append(Opening(heading.title, level, heading.page))
        return openings

    def by_style(self) -> list[Opening]:
        """The most prominent style that recurs is the chapters', and the next ones are their sections'."""
        levels = _levels(self._after_title_pages(self._page_count))
        return [Opening(heading.title, level, heading.page) for heading, level in levels.items()]

    def _after_title_pages(self, first_chapter: int) -> list[Candidate]:
        """The large lines on a long book's first few pages are its title and its authors."""
        last = min(first_chapter - 1, 4, int(_TITLE_PAGES * self._page_count))
        return [heading for heading in self._found if heading.page > last or heading.number]


def _levels(headings: Sequence[Candidate]) -> dict[Candidate, int]:
    """Those that are headings indeed, in order."""
    style_of = _styles(headings)
    alike: defaultdict[_Style, list[Candidate]] = defaultdict(list)
    for heading in headings:
        alike[style_of[heading]].append(heading)
    ranked = sorted(alike, key=lambda style: (-style.size, style.depth))
    numbered = [style for style in ranked if _count_up(alike[style])]
    sure = [style for style in ranked if style in numbered or _recur(alike[style])]
    # The title and the authors may be set alike too, but only on one page.
    top = next((style for style in sure if not numbered or style in numbered or _spread(alike[style])), None)
    if top is None:
        return {}
    fonts = {heading.face.font for style in sure for heading in alike[style] if heading.face}

    def is_kin(first: Candidate) -> bool:
        """A level may have a single heading."""
        is_like = first.is_prominent and first.face is not None and first.face.font in fonts
        return first.heads_text and (is_like or len(first.number) > 1)

    above, below = ranked[: ranked.index(top)], ranked[ranked.index(top) :]
    kept = [style for style in below if style in sure or is_kin(alike[style][0])]
    levels = {style: 1 for style in above if alike[style][0].is_large} | {
        style: level
        for level, style in enumerate(kept, start=1)
        if level <= _MOST_LEVELS or style in numbered
    }
    openers = {
        top,
        *numbered[:1],
        *(style for style in sure if _spread(alike[style]) and alike[style][0].is_large),
    }
    headings = list(dropwhile(lambda heading: style_of[heading] not in openers, headings))
    return {heading: levels[style_of[heading]] for heading in headings if style_of[heading] in levels}


def _styles(headings: Sequence[Candidate]) -> dict[Candidate, _Style]:
    """A heading with no number, such as "References", has the style of the highest that look as it does."""
    tiers: list[float] = []
    for size in sorted((heading.size for heading in headings if not heading.face), reverse=True):
        if not tiers or size < SAME * tiers[-1]:
            tiers.append(size)

    def look(heading: Candidate) -> _Style:
        """The font of a large heading may change with its script."""
        size = heading.face.size if heading.face else min(tier for tier in tiers if tier >= heading.size)
        if heading.is_large:
            return _Style(size, None, _UNNUMBERED, in_capitals=False)
        return _Style(size, heading.face, _UNNUMBERED, heading.title.isupper())

    has_roman = any(heading.number == ["II"] for heading in headings)

    def depth(heading: Candidate) -> int:
        """Under "II." comes "A.", as "2.1" comes under "2"."""
        return len(heading.number) + bool(has_roman and _LETTERED.match(heading.title))

    looks = {heading: look(heading) for heading in headings}
    depths: dict[_Style, int] = {}
    for heading in sorted(filter(depth, headings), key=depth):
        depths.setdefault(looks[heading], depth(heading))
    return {
        heading: style._replace(depth=depth(heading) or depths.get(style, _UNNUMBERED))
        for heading, style in looks.items()
    }


def _count_up(alike: Sequence[Candidate]) -> bool:
    """Whether their numbers mostly follow each other or start again, as those of sections do."""
    numbers = [heading.number[-1] for heading in alike if heading.number and heading.heads_text]
    steps = [after in ("1", "A") or comes_next(before, after) for before, after in pairwise(numbers)]
    is_most = len(numbers) >= len(alike) / 2 or alike[0].is_prominent
    return is_most and len(set(numbers)) > 1 and sum(steps) >= _IN_TURN * len(steps)


def _recur(alike: Sequence[Candidate]) -> bool:
    if alike[0].is_large and _spread(alike):
        return True
    heading = [heading for heading in alike if heading.is_prominent and heading.heads_text]
    return len({each.title.rstrip("0123456789. ") for each in heading}) > max(1, len(alike) / 2)


def _spread(alike: Sequence[Candidate]) -> bool:
    return alike[0].page != alike[-1].page


def _is_named(heading: Candidate, kind: re.Pattern[str]) -> bool:
    return names_division(heading.title) and kind.match(heading.title) is not None


def _first_of_each(chapters: Sequence[Candidate]) -> list[Candidate]:
    """A running head that was missed says the same as its chapter's title, again and again."""
    marks = [mark[0].lower() for heading in chapters if (mark := CHAPTER.match(heading.title))]
    return [heading for n, heading in enumerate(chapters) if n == 0 or marks[n] != marks[n - 1]]
