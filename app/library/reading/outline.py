"""Recognise chapter titles, and turn the places where sections start into an outline."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from app.library.reading.document import Heading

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


@dataclass(frozen=True)
class Opening:
    """Where a section starts."""

    title: str
    level: int
    page: int
    starts_page: bool
    """If so, the section before it ended on the page before."""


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


def outline_of(openings: Sequence[Opening], page_count: int) -> list[Heading]:
    """A section runs until the next of its rank or above. Levels start at 1 and skip none."""
    headings: list[Heading] = []
    unfinished: list[tuple[int, Heading]] = []
    for opening in openings:
        while unfinished and unfinished[-1][0] >= opening.level:
            _, ended = unfinished.pop()
            ended.last_page = max(ended.first_page, opening.page - opening.starts_page)
        heading = Heading(
            title=opening.title, level=len(unfinished) + 1, first_page=opening.page, last_page=page_count
        )
        headings.append(heading)
        unfinished.append((opening.level, heading))
    return headings
