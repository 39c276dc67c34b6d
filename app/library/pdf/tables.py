"""Put each of a page's tables in place of the lines that it was read from, a line for each row."""

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import takewhile

from app.library import rows
from app.library.boxes import turned
from app.library.pdf.aligned import aligned_tables
from app.library.pdf.cells import Cell, Table, base_of, text_of, top_of
from app.library.pdf.drawing import Drawing
from app.library.pdf.lettering import Lettering
from app.library.pdf.lines import Line, Role, Sheet, run_right_to_left
from app.library.pdf.placed import Placed
from app.library.pdf.prose import run_on
from app.library.pdf.ruled import ruled_tables
from app.library.pdf.tagged import tagged_tables
from app.library.pdf.tags import Tags

_PIPE = re.compile(r"\|")
_FEWEST_SIDEWAYS_LINES = 2


def set_tables(sheet: Sheet, drawing: Drawing, tags: Tags, lettering: Lettering) -> None:
    """`drawing` is turned as the sheet is."""
    sheet.lines = _with_tables(sheet, drawing, tags, lettering)
    if len(sheet.sideways) < _FEWEST_SIDEWAYS_LINES:
        return
    aside = Sheet.of(Placed.spaced([line.placed for line in sheet.sideways], "\n"), sheet.width, sheet.height)
    upright = drawing.turned(sheet.width, sheet.height, -aside.turns)
    lines = _with_tables(aside, upright, Tags(), Lettering.none())
    if any(line.role is not Role.TEXT for line in lines):
        sheet.sideways = [
            replace(
                line,
                placed=Placed(line.text, turned(line.placed.boxes, aside.width, aside.height, aside.turns)),
            )
            for line in lines + aside.sideways
        ]


def _with_tables(sheet: Sheet, drawing: Drawing, tags: Tags, lettering: Lettering) -> list[Line]:
    tables = [_finer(table, drawing) for table in ruled_tables(sheet.lines, drawing)]

    def rest(*others: Line) -> list[Line]:
        taken = {*others, *(line for table in tables for line in table.sources)}
        return [line for line in sheet.lines if line not in taken]

    aligned = aligned_tables(rest(*sheet.likely_head()), drawing, lettering)
    if tagged := list(tagged_tables(rest(), tags, lettering)):
        tables += [_with_repeated_header(table, tagged, aligned) for table in tagged]
        aligned = aligned_tables(rest(*sheet.likely_head()), drawing, lettering)
    tables += aligned
    replaced: dict[Line, list[Line]] = {line: [] for table in tables for line in table.sources}
    replaced |= {table.sources[0]: _lines_of(table) for table in tables}
    return [new for line in sheet.lines for new in replaced.get(line, [line])]


def _finer(ruled: Table, drawing: Drawing) -> Table:
    """Upright rules may part only groups of columns."""
    crowded = [
        [any(line.gaps for line in cell) for cell in column] for column in zip(*ruled.grid, strict=True)
    ]
    if any(sum(column) > len(column) / 2 for column in crowded):
        for table in aligned_tables(ruled.sources, drawing, Lettering.none()):
            if len(table.sources) == len(ruled.sources) and len(table.grid[0]) > len(ruled.grid[0]):
                return table
    return ruled


def _with_repeated_header(tagged: Table, others: Sequence[Table], aligned: Sequence[Table]) -> Table:
    """Tags leave out a header that is printed again overleaf."""
    first, top = tagged.sources[0], top_of(tagged.grid[0])
    for table in () if tagged.header_rows else aligned:
        if first in table.sources and len(table.grid[0]) == len(tagged.grid[0]):
            header = list(takewhile(lambda row: base_of(row) < top + 1, table.grid))
            before = [line for line in table.sources if line.middle < top]
            if header and not any(line in other.sources for other in others for line in before):
                return Table(header + tagged.grid, [*before, *tagged.sources], len(header))
    return tagged


def _lines_of(table: Table) -> list[Line]:
    right_to_left = run_right_to_left(table.sources)
    titles, grid = rows.arranged(
        [row[::-1] if right_to_left else row for row in table.grid],
        table.header_rows,
        text_of,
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
            placed = row_of([_cell(place, own) for place in row])
            lines.append(
                Line(placed, left, top, right, bottom, own[0].size, None, [], Role.ROW if n else Role.HEADER)
            )
    return lines


def _cell(tiers: Sequence[Cell], own: Sequence[Line]) -> Placed:
    lines = [line for cell in tiers for line in cell]
    placed = run_on(lines).sub(_PIPE, rows.escaped("|"))
    return placed if all(line in own for line in lines) else Placed.nowhere(placed.text)


def row_of(cells: Sequence[Placed]) -> Placed:
    border = Placed.nowhere("|")
    return Placed.spaced([*(part for cell in cells for part in (border, cell) if part.text), border])
