"""Tell running heads and feet from the text, by what stands apart and repeats from page to page."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from app.library.pdf.lines import Line, Role, Sheet
from app.library.pdf.numbering import find_folios, labels_from
from app.library.text import ends_sentence

_EDGE_ROWS = 2
_MARGIN = 0.2
"""Of the page's height."""
_LONGEST_HEAD = 140
_LARGEST_HEAD = 1.3
"""Of the body's size. What is larger is a title."""
_SET_APART = 0.9
"""Of the line's size: the least white between a head and the text."""
_NEIGHBOURS = 6
_FEWEST_REPEATS = 3
_MOST_PAGES = 0.4
_PLACE_POINTS = 4
_LARGER = 1.05
_NUMBERED_HEADING = re.compile(r"([^\W\d_]+) \d+(?:\.\d+)*(?:$|[.: ])")
_ITEMS = {
    "activity",
    "example",
    "exercise",
    "experiment",
    "figure",
    "problem",
    "question",
    "step",
    "table",
    "task",
}


@dataclass(frozen=True)
class _Edge:
    """A line that could be a head or a foot."""

    line: Line
    place: int | None
    """How far down the page it is. None if it runs sideways."""
    apart: bool

    @property
    def wording(self) -> str:
        """Without a page number at either end."""
        return self.line.text.strip("0123456789 ") if self.apart else self.line.text


def strip_margins(sheets: Sequence[Sheet], body_size: float) -> list[str]:
    """Remove heads, feet and page numbers from the sheets, and return each page's label."""
    edges = [_edges(sheet, body_size) for sheet in sheets]
    folios = find_folios([[e.line for e in page if e.apart or e.line.text.isalnum()] for page in edges])
    wordings = [{edge.wording for edge in page} for page in edges]
    in_book = Counter(wording for page in wordings for wording in page)
    often = max(_FEWEST_REPEATS, _MOST_PAGES * len(sheets))

    def repeats(edge: _Edge, index: int) -> bool:
        if not any(map(str.isalpha, edge.wording)):
            return False
        near = wordings[max(0, index - _NEIGHBOURS) : index + _NEIGHBOURS + 1]
        nearby = sum(edge.wording in page for page in near) >= _FEWEST_REPEATS
        return (edge.apart and nearby) or (in_book[edge.wording] >= often and not ends_sentence(edge.wording))

    proven = [
        [edge for edge in page if repeats(edge, index) or (folio and folio.line is edge.line)]
        for index, (page, folio) in enumerate(zip(edges, folios, strict=True))
    ]
    # A short chapter's head repeats too seldom to show it, but stands where the others do.
    places = Counter(place for page in proven for place in {edge.place for edge in page if edge.apart})
    usual = {place for place, pages in places.items() if place is not None and pages >= often}
    margins = [
        {edge.line for edge in page if edge in sure or (edge.apart and edge.place in usual)}
        for page, sure in zip(edges, proven, strict=True)
    ]
    # On slides and flash cards, what repeats may be all that there is to read.
    emptied = [
        margin.issuperset(sheet.lines) for sheet, margin in zip(sheets, margins, strict=True) if margin
    ]
    if sum(emptied) > len(emptied) / 2:
        margins = [{line for line in margin if line.text.isdecimal()} for margin in margins]
    for sheet, margin in zip(sheets, margins, strict=True):
        sheet.lines = [line for line in sheet.lines if line not in margin]
        sheet.sideways = [line for line in sheet.sideways if line not in margin]
    return labels_from(folios)


def _edges(sheet: Sheet, body_size: float) -> list[_Edge]:
    edges = [_Edge(line, None, apart=True) for line in sheet.sideways if line.role is Role.TEXT]
    from_top = sorted(sheet.lines, key=lambda line: line.top)
    from_bottom = sorted(sheet.lines, key=lambda line: -line.bottom)
    for inwards in (from_top, from_bottom):
        outer: list[Line] = []
        apart = 0
        for _ in range(_EDGE_ROWS):
            rest = inwards[len(outer) :]
            row = [line for line in rest if line.beside(rest[0])]
            if not row or sheet.height * _MARGIN < row[0].top < row[0].bottom < sheet.height * (1 - _MARGIN):
                break
            if any(line.size > _LARGEST_HEAD * body_size and not line.text.isdecimal() for line in row):
                break
            outer += row
            white = min((_white(row[0], line) for line in rest if line not in row), default=sheet.height)
            if white >= _SET_APART * min(row[0].size, body_size):
                apart = apart or len(outer)
        edges += [
            _Edge(line, round(line.bottom / _PLACE_POINTS), apart=n < apart)
            for n, line in enumerate(outer)
            if len(line.text) <= _LONGEST_HEAD and line.role is Role.TEXT and not _is_heading(line, body_size)
        ]
    return edges


def _is_heading(line: Line, body_size: float) -> bool:
    """Pages that each start an exercise or a lesson look numbered, but theirs is not the page's number."""
    numbered = _NUMBERED_HEADING.match(line.text)
    if numbered is None or numbered[1].lower() == "page" or any(gap <= numbered.end() for gap in line.gaps):
        return False
    has_folio = bool(line.gaps) and line.text[line.gaps[-1] :].isalnum()
    return not has_folio and (line.size > _LARGER * body_size or numbered[1].lower() in _ITEMS)


def _white(one: Line, other: Line) -> float:
    return max(one.top - other.bottom, other.top - one.bottom)
