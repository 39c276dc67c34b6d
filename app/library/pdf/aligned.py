"""Find the tables that have no rules between their columns, by how their cells line up.

A table is drawn row by row, and columns of prose or of an index are not, which tells most of them apart.
"""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import groupby, pairwise

from app.library.listings import LEADER, PAGE_NUMBER
from app.library.pdf.cells import (
    EXACT_POINTS,
    FIGURE,
    Cell,
    Row,
    Table,
    left_of,
    right_of,
    spaces_in,
    text_of,
)
from app.library.pdf.drawing import Drawing
from app.library.pdf.lettering import Lettering
from app.library.pdf.lines import Line
from app.library.pdf.merged import header_rows, merge_cells
from app.library.pdf.order import is_prose
from app.library.pdf.prose import is_fixed_width
from app.library.pdf.runs import FLUSH, GUTTER, MARKER, NARROW_GUTTER, is_right_of, pieces_of, runs_of

_OPTION = re.compile(r"\(?[a-hA-H][.)] ")
_LEADS_TO_A_PAGE = re.compile(rf" {LEADER} [\divxl]")
_CLOSE_GUTTER = 0.15
_LEAST_FLUSH = 0.7
_MOST_SPANNING = 0.2
_CODE = 0.7
_MOST_LINES_OF_A_PAIR = 3


@dataclass
class _Column:
    left: float
    right: float

    def meets(self, cell: Cell) -> bool:
        return left_of(cell) < self.right and self.left < right_of(cell)


def aligned_tables(lines: Sequence[Line], drawing: Drawing, lettering: Lettering) -> list[Table]:
    """Cells are told apart by white space, or where they are set close, by the seams between them."""
    lines = [line for line in lines if not _LEADS_TO_A_PAGE.search(line.text)]
    tables: list[Table] = []
    if sum(bool(line.gaps) for line in lines) + sum(map(is_right_of, lines[1:], lines)) > 1:
        tables += _tables(pieces_of(lines, {}), drawing, GUTTER)
    seams = {line: _seams(line, lettering) for line in lines} if len(lettering.seams) else {}
    for close in _tables(pieces_of(lines, seams), drawing, _CLOSE_GUTTER) if any(seams.values()) else ():
        own = set(close.sources)
        covers = all(own.issuperset(table.sources) or own.isdisjoint(table.sources) for table in tables)
        if covers and (len(close.grid[0]) > 2 or _has_header(close)):
            tables = [*(table for table in tables if own.isdisjoint(table.sources)), close]
    return tables


def _seams(line: Line, lettering: Lettering) -> list[int]:
    """Those that are no gaps, and do not follow a list's marker."""
    found = (seam for seam in lettering.seams_in(line) if seam not in line.gaps)
    return [seam for seam in found if not MARKER.fullmatch(line.text[:seam].split()[-1])]


def _tables(sources: Mapping[Line, Line], drawing: Drawing, gutter: float) -> Iterator[Table]:
    """`sources` has each piece of a line, with its line."""
    code_pitches = {round(piece.pitch or 0, 1) for piece in sources if is_fixed_width(piece)}

    def table_of(run: Sequence[Row]) -> Table | None:
        pieces = [piece for row in run for cell in row for piece in cell]
        used = list(dict.fromkeys(sources[piece] for piece in pieces))
        is_whole = sum(source in used for source in sources.values()) == len(pieces)
        # Code keeps its own alignment. Names in its font may still be a table's first column.
        is_code = sum(round(piece.pitch or 0, 1) in code_pitches for piece in pieces) > _CODE * len(pieces)
        if not is_whole or is_code:
            return None
        # A short heading over the gap between two columns may pass for a column, unless it comes last.
        for last in ((), run[0] if len(run[0]) < len(run[1]) else ()):
            if grid := _gridded(run, columns := _columns(run, last)):
                break
        else:
            return None
        tiers, parted = header_rows(grid, drawing), [_parted(row, columns) for row in grid]
        if not _is_table(parted if tiers else grid, tiers):
            return None
        grid = parted[: max(0, tiers - 1)] + _unwrapped(parted[max(0, tiers - 1) :])
        merge_cells(grid, drawing, tiers)
        return Table(grid, used, tiers)

    for run in runs_of(list(sources), drawing, gutter):
        if table := table_of(run):
            yield table
        else:  # A line of text may be all that parts two tables.
            parts = [list(rows) for several, rows in groupby(run, key=lambda row: len(row) > 1) if several]
            tables = (table_of(part) for part in parts if 1 < len(part) < len(run))
            yield from (table for table in tables if table and _has_header(table))


def _has_header(table: Table) -> bool:
    return table.header_rows > 0 or all(text_of(cell)[:1].isupper() for cell in table.grid[0])


def _columns(rows: Sequence[Row], last: Sequence[Cell]) -> list[_Column]:
    """The narrow cells set the columns, so that a wide one can be seen to span several."""
    columns: list[_Column] = []
    found = (cell for row in rows for cell in row)
    for cell in sorted(found, key=lambda cell: (cell in last, right_of(cell) - left_of(cell))):
        match [column for column in columns if column.meets(cell)]:
            case []:
                columns.append(_Column(left_of(cell), right_of(cell)))
            case [column]:
                column.left, column.right = min(column.left, left_of(cell)), max(column.right, right_of(cell))
    joined: list[_Column] = []
    for column in sorted(columns, key=lambda column: column.left):
        # Figures set to the right may lie clear of their heading on the left.
        if joined and not any(
            joined[-1].meets(a) and column.meets(b) for row in rows for a, b in pairwise(row)
        ):
            joined[-1].right = column.right
        else:
            joined.append(column)
    return joined


def _gridded(rows: Sequence[Row], columns: Sequence[_Column]) -> list[Row]:
    """Empty if two cells of a row share a column."""
    grid = [[[cell for cell in row if column.meets(cell)] for column in columns] for row in rows]
    if any(len(cells) > 1 for row in grid for cells in row):
        return []
    return [[cells[0] if cells else [] for cells in row] for row in grid]


def _parted(row: Row, columns: Sequence[_Column]) -> Row:
    """What seems to span columns may be several cells that are set close, each where its column is."""
    for n, (column, following) in enumerate(pairwise(columns)):
        if len(cell := row[n]) == 1 and cell is row[n + 1]:
            for offset, start, end in spaces_in(line := cell[0]):
                is_wide = (
                    end - start > NARROW_GUTTER * line.size and start < following.left and column.right < end
                )
                if is_wide or abs(end - following.left) < EXACT_POINTS:
                    before, after = [line.part(0, offset)], [line.part(offset)]
                    row = [(before if x <= n else after) if c is cell else c for x, c in enumerate(row)]
                    break
    return row


def _is_table(grid: Sequence[Row], header_rows: int) -> bool:
    """And not a list, a row of options, numbered equations, a table of contents or columns of prose."""
    # A running head has a rule under it too.
    first = [text_of(cell) for cell in grid[0]]
    is_headed = header_rows > 0 and not any(PAGE_NUMBER.fullmatch(text) or len(text) == 1 for text in first)
    if sum(sum(map(bool, row)) > 1 for row in grid) < (3 if len(grid[0]) < 3 and not is_headed else 2):
        return False
    columns = [[cell for cell in column if cell] for column in zip(*grid, strict=True)]
    texts = [[cell[0].text for cell in column] for column in columns]
    told = [column for column in texts if not all(map(MARKER.fullmatch, column))]
    cells = [cell for column in columns for cell in column]
    spanning = sum(a is b for row in grid[header_rows:] for a, b in pairwise(row))
    pages = [int(text) for text in texts[-1] if text.isdecimal()]
    is_contents = len(columns) <= 3 and all(map(PAGE_NUMBER.fullmatch, texts[-1])) and pages == sorted(pages)
    is_text = (
        len(told) < 2
        or all(is_prose([line for cell in column for line in cell]) for column in columns)
        or (len(columns) == 2 and max(map(len, cells)) > _MOST_LINES_OF_A_PAIR)
    )
    # The headings of an upper tier keep to no column.
    body = [
        [cell for cell in column if cell] for column in zip(*grid[max(0, header_rows - 1) :], strict=True)
    ]
    return (
        len(columns) > 1
        and (not is_text or (is_headed and max(map(len, grid[0])) <= _MOST_LINES_OF_A_PAIR))
        and all(map(_is_flush, body))
        and spanning <= _MOST_SPANNING * len(cells)
        and not (is_contents and not all(map(FIGURE.fullmatch, texts[-2])))
        and sum(bool(_OPTION.match(cell[0].text)) for cell in cells) < len(cells) * 0.7
    )


def _is_flush(column: Sequence[Cell]) -> bool:
    """Whether most of it lines up on the left, the right or the middle. Figures line up in many ways."""
    if sum(bool(FIGURE.fullmatch(cell[0].text)) for cell in column) >= len(column) / 2:
        return True
    slack = FLUSH * column[0][0].size
    for places in zip(
        *((left_of(cell), right_of(cell), (left_of(cell) + right_of(cell)) / 2) for cell in column),
        strict=True,
    ):
        flush = sum(abs(place - places[-1]) < slack for place in places)
        if flush >= min(len(column), max(2, _LEAST_FLUSH * (len(column) - 1))):
            return True
    return False


def _unwrapped(grid: Sequence[Row]) -> list[Row]:
    """Where the file draws line by line, the rest of a wrapped cell looks like a row that has little else."""
    rows: list[Row] = []
    for row in grid:
        if (
            rows
            and not row[0]
            and all(a and b[0].text[0].islower() for a, b in zip(rows[-1], row, strict=True) if b)
        ):
            for above, rest in {id(a): (a, b) for a, b in zip(rows[-1], row, strict=True)}.values():
                above += rest
            if len({id(cell) for cell in rows[-1]}) == len(row):
                continue
        rows.append(row)
    return rows
