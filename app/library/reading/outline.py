"""Recognise chapter titles, and turn the places where sections start into an outline."""

import re
from collections.abc import Callable, Sequence
from dataclasses import KW_ONLY, dataclass
from functools import cache

from app.library.reading.document import Heading, PageText
from app.library.reading.heading_lines import HeadingLines, Point, Printed

_DIVISIONS = (
    "chapter|unit|lesson|lecture|module|section|act|canto|letter|appendix|chapitre|kapitel|cap[ií]tulo|capitolo"
    "|hoofdstuk|rozdział|глава|अध्याय|प्रकरण|पाठ|الفصل|فصل"
)
_PARTS = "part|book|volume|partie|teil|parte|часть"
_NUMBER_WORDS = (
    "(?:twenty|thirty|forty|fifty)(?:[- ](?:one|two|three|four|five|six|seven|eight|nine))?"
    "|one|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve"
    "|(?:thir|four|fif|six|seven|eigh|nine)teen"
)
_NUMBER = rf"(?:\d{{1,3}}|(?-i:[IVXLC]{{1,7}}|[A-Z])|{_NUMBER_WORDS})(?!\w|\.\d)"
_UNSPACED_NUMBER = r"[\d〇一二三四五六七八九十百]+"

CHAPTER = re.compile(
    rf"(?:{_DIVISIONS})(?:\s+|(?=\d)){_NUMBER}|[第제]\s*{_UNSPACED_NUMBER}\s*[章課课回장]", re.IGNORECASE
)
PART = re.compile(rf"(?:{_PARTS})\s+{_NUMBER}|第\s*{_UNSPACED_NUMBER}\s*[部編编篇]", re.IGNORECASE)
SECTION_NUMBER = re.compile(r"(?:\d{1,2}|[A-Z])((?:\.\d{1,2})+)\.?\s+(?=\D)")
LONGEST_TITLE = 150
_SECTION = re.compile(r"section\b", re.IGNORECASE)
_NUMBERING = re.compile(
    rf"\s*(?:{CHAPTER.pattern}|{PART.pattern}"
    rf"|(?:(?:section|§) ?)?(?:\d{{1,3}}|[a-z](?=\.\d))(?:\.\d{{1,3}})*(?!\w)"
    r"|(?-i:[IVX]+\b|[A-Z](?=[.)]|$)))[\s.:)|–—-]*",
    re.IGNORECASE,
)
# Of a section whose start is known: an ornament or a motto may come before its title.
_TOP_LINES = 3
_AT_THE_POINT = 0.05  # of the page's height


@dataclass(frozen=True)
class Opening:
    """Where a section starts, as far as its file says. By default its title is looked for on the page."""

    title: str
    level: int
    page: int
    _: KW_ONLY
    start: int | None = None
    """An offset into the page's text."""
    point: Point | None = None
    """Where a bookmark leads."""


def names_division(line: str) -> bool:
    """Whether a line reads "Chapter 3" or "Part II: Tides", and is no sentence such as "Chapter 3 shows"."""
    mark = CHAPTER.match(line) or PART.match(line)
    if mark is None or len(line) > LONGEST_TITLE:
        return False
    rest = line[mark.end() :].strip()
    return not rest[:1].islower() and not rest.startswith((",", ")", "の", "で", "を", "に"))


def among_chapters(titles: Sequence[str]) -> list[bool]:
    """For each, whether it is "Section 3" in a book whose chapters are called something else."""
    has_others = sum(bool(CHAPTER.match(title)) and not _SECTION.match(title) for title in titles) > 1
    return [has_others and bool(_SECTION.match(title)) for title in titles]


def outline_of(openings: Sequence[Opening], pages: Sequence[PageText]) -> list[Heading]:
    """A section runs from its heading to the next of its rank or above. Levels start at 1 and skip none."""
    lines = cache(lambda page: HeadingLines(pages[page - 1], _NUMBERING))
    headings: list[Heading] = []
    unfinished: list[tuple[int, Heading]] = []
    for opening in openings:
        last = headings[-1] if headings and headings[-1].first_page == opening.page else None
        page, start, heading_end = _placed(opening, last, lines, len(pages))
        while unfinished and unfinished[-1][0] >= opening.level:
            _end(unfinished.pop()[1], page, start)
        line = lines(page).drawn(start)
        heading = Heading(
            title=opening.title,
            level=len(unfinished) + 1,
            first_page=page,
            last_page=len(pages),
            start=start,
            heading_end=heading_end,
            top=line.y if line else None,
        )
        headings.append(heading)
        unfinished.append((opening.level, heading))
    return headings


def _placed(
    opening: Opening, last: Heading | None, lines: Callable[[int], HeadingLines], page_count: int
) -> tuple[int, int, int]:
    """A page, and the span of the heading there, which is empty if the title is not printed.

    `last` is the section before it, if that begins on the same page.
    """
    page, point, own = opening.page, opening.point, lines(opening.page)
    printed = own.printed(opening.title)
    if (start := opening.start) is not None:
        ends = (
            each.end for each in printed if each.end > start and own.count(start, each.start) < _TOP_LINES
        )
        return page, start, next(ends, start)

    def misfit(each: Printed) -> tuple[float, ...]:
        line = own.drawn(each.start) if point else None
        distance = abs(line.y - point.y) if line and point else 0
        is_taken = bool(last and each.start < last.heading_end)
        return is_taken, distance > _AT_THE_POINT, each.runs_in, own.is_joined(each.start), distance

    if printed:
        return page, *min(printed, key=misfit)[:2]
    start = own.first_below(point) if point else None
    if point and start is None and page < page_count:
        # TeX may put a bookmark's anchor before the page break that its heading causes.
        overleaf = lines(page + 1).printed(opening.title)
        if overleaf and not overleaf[0].start:
            return page + 1, 0, overleaf[0].end
    start = start or (last.start if last else 0)
    return page, start, start


def _end(section: Heading, page: int, start: int) -> None:
    """One that the next does not come after, as in a damaged outline, keeps the rest of its page."""
    if (page, start) <= (section.first_page, section.start):
        section.last_page = section.first_page
    else:
        section.last_page, section.end = (page, start) if start else (page - 1, None)
