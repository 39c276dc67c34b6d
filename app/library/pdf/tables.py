"""Put each of a page's tables in place of the lines that it was read from, a line for each row."""

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

from app.library import rows
from app.library.boxes import turned
from app.library.pdf.aligned import aligned_tables
from app.library.pdf.drawing import Drawing
from app.library.pdf.lines import Line, Role, Sheet, run_right_to_left
from app.library.pdf.order import Block
from app.library.pdf.placed import Placed
from app.library.pdf.prose import run_on
from app.library.pdf.ruled import FIGURE, Cell, Table, ruled_tables

_PIPE = re.compile(r"\|")
_CONTINUED = re.compile(r"\bcont(inued|'d|\.)", re.IGNORECASE)
_FEWEST_SIDEWAYS_LINES = 2
_LIKE_WIDTH = 0.7


def set_tables(sheet: Sheet, drawing: Drawing) -> None:
    """`drawing` is turned as the sheet is."""
    sheet.lines = _with_tables(sheet, drawing)
    if len(sheet.sideways) < _FEWEST_SIDEWAYS_LINES:
        return
    aside = Sheet.of(Placed.spaced([line.placed for line in sheet.sideways], "\n"), sheet.width, sheet.height)
    lines = _with_tables(aside, drawing.turned(sheet.width, sheet.height, -aside.turns))
    if any(line.role is not Role.TEXT for line in lines):
        sheet.sideways = [
            replace(
                line,
                placed=Placed(line.text, turned(line.placed.boxes, aside.width, aside.height, aside.turns)),
            )
            for line in lines + aside.sideways
        ]


def carry_headers(pages: Sequence[list[Block]]) -> None:
    """A table that goes on overleaf without its header gets it again."""
    for before, after in pairwise(pages):
        earlier = [line for block in before for line in block]
        opening = [(block, line) for block in after[:2] for line in block[:2]][:2]
        if opening and opening[0][1].role is Role.TEXT and _CONTINUED.search(opening[0][1].text):
            del opening[0]
        # Under the table there may be a footnote, or a word that it is continued.
        while (
            earlier
            and earlier[-1].role is Role.TEXT
            and (earlier[-1].text.startswith("[") or _CONTINUED.search(earlier[-1].text))
        ):
            earlier.pop()
        if earlier and opening and earlier[-1].role is Role.ROW and opening[0][1].role is Role.HEADER:
            block, first = opening[0]
            header = next(line for line in reversed(earlier) if line.role is Role.HEADER)
            if _goes_on(header, earlier[-1], first):
                block.insert(block.index(first), replace(first, placed=Placed.nowhere(header.text)))
                first.role = Role.ROW


def _goes_on(header: Line, last: Line, first: Line) -> bool:
    above, below = rows.cells_of(last.text), rows.cells_of(first.text)
    if first.text == header.text or not rows.is_header(header.text) or len(above) != len(below):
        return False
    names_figures = any(
        FIGURE.fullmatch(a) and b and not any(map(str.isdecimal, b))
        for a, b in zip(above, below, strict=True)
    )
    return not names_figures and _LIKE_WIDTH < first.width / last.width < 1 / _LIKE_WIDTH


def _with_tables(sheet: Sheet, drawing: Drawing) -> list[Line]:
    tables = list(ruled_tables(sheet.lines, drawing))
    taken = {*sheet.likely_head(), *(line for table in tables for line in table.sources)}
    tables += aligned_tables([line for line in sheet.lines if line not in taken])
    replaced: dict[Line, list[Line]] = {line: [] for table in tables for line in table.sources}
    replaced |= {table.sources[0]: _lines_of(table) for table in tables}
    return [new for line in sheet.lines for new in replaced.get(line, [line])]


def _lines_of(table: Table) -> list[Line]:
    right_to_left = run_right_to_left(table.sources)
    titles, grid = rows.arranged(
        [row[::-1] if right_to_left else row for row in table.grid],
        text=lambda cell: " ".join(line.text for line in cell),
    )
    left, right = min(line.left for line in table.sources), max(line.right for line in table.sources)
    lines = [
        Line(run_on(title), left, title[0].top, right, title[-1].bottom, title[0].size, None, [], Role.TITLE)
        for title in titles
        if title
    ]
    uses = [id(cell) for row in grid for cell in {id(c): c for place in row for c in place}.values()]
    for n, row in enumerate(grid):
        # A cell that is merged down the table is drawn beside one row, and says nothing of the others.
        own = [line for place in row for cell in place if uses.count(id(cell)) == 1 for line in cell]
        own = own or [line for place in row for cell in place for line in cell]
        if own:
            top, bottom = min(line.top for line in own), max(line.bottom for line in own)
            placed = _row([_cell(place, own) for place in row])
            lines.append(
                Line(placed, left, top, right, bottom, own[0].size, None, [], Role.ROW if n else Role.HEADER)
            )
    return lines


def _cell(tiers: Sequence[Cell], own: Sequence[Line]) -> Placed:
    lines = [line for cell in tiers for line in cell]
    placed = run_on(lines).sub(_PIPE, rows.escaped("|"))
    return placed if all(line in own for line in lines) else Placed.nowhere(placed.text)


def _row(cells: Sequence[Placed]) -> Placed:
    border = Placed.nowhere("|")
    return Placed.spaced([*(part for cell in cells for part in (border, cell) if part.text), border])
