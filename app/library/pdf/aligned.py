"""Find the tables that have no rules between their columns, by how their cells line up.

A table is drawn row by row, and columns of prose or of an index are not, which tells most of them apart.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

from app.library.listings import LEADER, PAGE_NUMBER
from app.library.pdf.lines import Line
from app.library.pdf.order import is_prose
from app.library.pdf.prose import is_fixed_width
from app.library.pdf.ruled import FIGURE, Cell, Table

Row = list[Cell]

_MARKER = re.compile(
    r"[^\w\s]{1,3}|[(\[]?(?:\d{1,3}|[a-zA-Z]|[ivx]{1,4})[.)\]]|\([\d.]+[a-z]?\)|\d+(\.\d+){2,}"
)
_OPTION = re.compile(r"\(?[a-hA-H][.)] ")
_LEADS_TO_A_PAGE = re.compile(rf" {LEADER} [\divxl]")
# In heights of the characters.
_GUTTER = 0.7
_WRAPPED = 0.6
_ABOVE_ITS_ROW = 3.0
_BETWEEN_ROWS = 2.0
_FLUSH = 0.25
_LEAST_FLUSH = 0.7
_MOST_SPANNING = 0.2
_CODE = 0.7
_MOST_LINES_OF_A_PAIR = 3


@dataclass
class _Column:
    left: float
    right: float

    def meets(self, cell: Cell) -> bool:
        return _left(cell) < self.right and self.left < _right(cell)


def aligned_tables(lines: Sequence[Line]) -> Iterator[Table]:
    lines = [line for line in lines if not _LEADS_TO_A_PAGE.search(line.text)]
    if sum(bool(line.gaps) for line in lines) + sum(map(_is_right_of, lines[1:], lines)) < 2:
        return
    sources = {piece: line for line in lines for piece in _pieces(line)}
    code_pitches = {round(piece.pitch or 0, 1) for piece in sources if is_fixed_width(piece)}
    for run in _runs(_rows(list(sources))):
        pieces = [piece for row in run for cell in row for piece in cell]
        used = list(dict.fromkeys(sources[piece] for piece in pieces))
        is_whole = sum(source in used for source in sources.values()) == len(pieces)
        # Code keeps its own alignment. Names in its font may still be a table's first column.
        is_code = sum(round(piece.pitch or 0, 1) in code_pitches for piece in pieces) > _CODE * len(pieces)
        if is_whole and not is_code and _is_table(grid := _gridded(run)):
            yield Table(_unwrapped(grid), used)


def _pieces(line: Line) -> list[Line]:
    return [line.part(*span) for span in pairwise([0, *line.gaps, None])] if line.gaps else [line]  # type: ignore[arg-type]


def _is_right_of(line: Line, last: Line) -> bool:
    near = last.top - 4 * _ABOVE_ITS_ROW * line.size < line.top < last.bottom + line.size
    return near and line.left > last.right + _GUTTER * line.size


def _rows(pieces: Sequence[Line]) -> list[Row]:
    """Each piece starts a cell to the right of the last, goes on with the last, or starts a row."""
    rows: list[Row] = []
    for piece in pieces:
        row = rows[-1] if rows else []
        if len(row) == 1 and _is_right_of(piece, row[0][0]):
            # A first cell that wraps has so far looked like several rows.
            while len(rows) > 1 and len(rows[-2]) == 1 and _wraps(rows[-2][0][-1], row[0][0]):
                above = rows[-2][0][-1]
                if not (above.bottom > piece.top + _FLUSH * piece.size and _is_right_of(piece, above)):
                    break
                row[0][:0] = rows.pop(-2)[0]
        if row and piece.left > _right(row[-1]) + _GUTTER * piece.size and _is_level_with(piece, row):
            row.append([piece])
        elif len(row) > 1 and piece.left > _right(row[-2]) and _wraps(row[-1][-1], piece):
            row[-1].append(piece)
        else:
            rows.append([[piece]])
    return rows


def _wraps(line: Line, following: Line) -> bool:
    under = line.middle < following.top < line.bottom + _WRAPPED * line.size
    figures = FIGURE.fullmatch(line.text) and FIGURE.fullmatch(following.text)
    return under and following.left < line.right and line.left < following.right and not figures


def _is_level_with(piece: Line, row: Row) -> bool:
    return _top(row) - _ABOVE_ITS_ROW * piece.size < piece.middle < _bottom(row)


def _runs(rows: Sequence[Row]) -> Iterator[list[Row]]:
    """Rows that follow closely. One with a single cell may be among them, if it keeps to a column."""
    run: list[Row] = []
    for row in [*rows, []]:
        size = row[0][0].size if row else 0
        follows = bool(run and row) and -size < _top(row) - _bottom(run[-1]) < _BETWEEN_ROWS * size
        if follows and len(row) == 1:
            widest = max(run, key=len)
            follows = (
                sum(_Column(_left(c), _right(c)).meets(row[0]) for c in widest) <= 1 and len(run[-1]) > 1
            )
        if not follows:
            while run and len(run[-1]) == 1:
                run.pop()
            if len(run) > 1:
                yield run
            run = []
        if follows or len(row) > 1:
            run.append(row)


def _gridded(rows: Sequence[Row]) -> list[Row]:
    """The narrow cells set the columns, so that a wide one can be seen to span several."""
    columns: list[_Column] = []
    for cell in sorted((cell for row in rows for cell in row), key=lambda cell: _right(cell) - _left(cell)):
        match [column for column in columns if column.meets(cell)]:
            case []:
                columns.append(_Column(_left(cell), _right(cell)))
            case [column]:
                column.left, column.right = min(column.left, _left(cell)), max(column.right, _right(cell))
    joined: list[_Column] = []
    for column in sorted(columns, key=lambda column: column.left):
        # Figures set to the right may lie clear of their heading on the left.
        if joined and not any(
            joined[-1].meets(a) and column.meets(b) for row in rows for a, b in pairwise(row)
        ):
            joined[-1].right = column.right
        else:
            joined.append(column)
    grid = [[[cell for cell in row if column.meets(cell)] for column in joined] for row in rows]
    if any(len(cells) > 1 for row in grid for cells in row):
        return []
    return [[cells[0] if cells else [] for cells in row] for row in grid]


def _is_table(grid: Sequence[Row]) -> bool:
    """And not a list, a row of options, numbered equations, a table of contents or columns of prose."""
    if not grid or sum(sum(map(bool, row)) > 1 for row in grid) < (3 if len(grid[0]) < 3 else 2):
        return False
    columns = [[cell for cell in column if cell] for column in zip(*grid, strict=True)]
    texts = [[cell[0].text for cell in column] for column in columns]
    told = [column for column in texts if not all(map(_MARKER.fullmatch, column))]
    cells = [cell for column in columns for cell in column]
    spanning = sum(a is b for row in grid for a, b in pairwise(row))
    pages = [int(text) for text in texts[-1] if text.isdecimal()]
    is_contents = len(columns) <= 3 and all(map(PAGE_NUMBER.fullmatch, texts[-1])) and pages == sorted(pages)
    return (
        len(told) > 1
        and all(map(_is_flush, columns))
        and spanning <= _MOST_SPANNING * len(cells)
        and not (is_contents and not all(map(FIGURE.fullmatch, texts[-2])))
        and sum(bool(_OPTION.match(cell[0].text)) for cell in cells) < len(cells) * 0.7
        and not all(is_prose([line for cell in column for line in cell]) for column in columns)
        and (len(columns) > 2 or max(map(len, cells)) <= _MOST_LINES_OF_A_PAIR)
    )


def _is_flush(column: Sequence[Cell]) -> bool:
    """Whether most of it lines up on the left, the right or the middle. Figures line up in many ways."""
    if sum(bool(FIGURE.fullmatch(cell[0].text)) for cell in column) >= len(column) / 2:
        return True
    slack = _FLUSH * column[0][0].size
    for places in zip(
        *((_left(cell), _right(cell), (_left(cell) + _right(cell)) / 2) for cell in column), strict=True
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


def _left(cell: Cell) -> float:
    return min(line.left for line in cell)


def _right(cell: Cell) -> float:
    return max(line.right for line in cell)


def _top(row: Row) -> float:
    return min(cell[0].top for cell in row)


def _bottom(row: Row) -> float:
    return max(cell[-1].bottom for cell in row)
