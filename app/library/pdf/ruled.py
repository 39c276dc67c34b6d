"""Find the tables that rules divide into cells. pdfplumber works out the cells, from PDFium's rules."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby

import numpy as np

from app.library.boxes import Boxes
from app.library.pdf.cells import FIGURE, MOST_CELL_LINES, Cell, Table
from app.library.pdf.drawing import Drawing
from app.library.pdf.lines import Line
from app.library.pdf.nested import fold_into, inner_frames, parted

Box = tuple[float, float, float, float]

_WORD = re.compile(r"\S+")
_TOLERANCE_POINTS = 3
# More are a chart's grid, or squared paper.
_MOST_CROSSINGS = 2500
_LEAST_FILLED = 0.25
_MOST_CROSSING_WORDS = 0.2
_FEW_BANDS = 3
_MOST_WORDS_UNWRAPPED = 4


def ruled_tables(lines: Sequence[Line], drawing: Drawing) -> Iterator[Table]:
    drawing, within = parted(drawing, inner_frames(drawing))
    inner = [boxes for own in within for boxes in _cell_boxes(own)]
    # What is around an inner table may be only a frame, and then that table stands alone.
    for boxes in _cell_boxes(drawing) + inner:
        if table := _filled(boxes, lines, [each for each in inner if each is not boxes]):
            lines = [line for line in lines if line not in table.sources]
            yield table


def _cell_boxes(drawing: Drawing) -> list[list[Box]]:
    across, down = drawing.across, drawing.down
    rows, columns = (len(np.unique(np.rint(at / _TOLERANCE_POINTS))) for at in (across[:, 1], down[:, 0]))
    if rows < 2 or columns < 3 or rows * columns > _MOST_CROSSINGS:
        return []
    from pdfplumber import table  # slow to import, and many books have no use for it

    def edges(rules: Boxes, orientation: str) -> list[dict[str, object]]:
        return [
            {"x0": x0, "top": top, "x1": x1, "bottom": bottom, "orientation": orientation}
            | {"width": x1 - x0, "height": bottom - top}
            for x0, top, x1, bottom in rules.tolist()
        ]

    merged = table.merge_edges(edges(across, "h") + edges(down, "v"), *[_TOLERANCE_POINTS] * 4)
    crossings = table.edges_to_intersections(merged, _TOLERANCE_POINTS, _TOLERANCE_POINTS)
    return table.cells_to_tables(table.intersections_to_cells(crossings))


def _filled(boxes: Sequence[Box], lines: Sequence[Line], inner: Sequence[Sequence[Box]] = ()) -> Table | None:
    """None if the text does not keep to the cells, as in a diagram or a frame around the page."""
    corners = np.array(boxes)
    xs, ys = np.unique(corners[:, ::2]), np.unique(corners[:, 1::2])
    grid: list[list[Cell]] = [[[] for _ in xs[1:]] for _ in ys[1:]]
    for left, top, right, bottom in boxes:
        cell: Cell = []
        for row in grid[ys.searchsorted(top) : ys.searchsorted(bottom)]:
            row[xs.searchsorted(left) : xs.searchsorted(right)] = [cell] * int(
                ((left <= xs) & (xs < right)).sum()
            )

    def at(x: float, y: float) -> Cell | None:
        inside = xs[0] < x < xs[-1] and ys[0] < y < ys[-1]
        return grid[ys.searchsorted(y) - 1][xs.searchsorted(x) - 1] if inside else None

    sources = [
        line for line in lines if line.left < xs[-1] and xs[0] < line.right and ys[0] < line.middle < ys[-1]
    ]
    words = crossing = 0
    for line in sources:
        placed = []
        for word in _WORD.finditer(line.text):
            own = line.placed.boxes[word.start() : word.end()]
            left, right = float(own[:, 0].min()), float(own[:, 2].max())
            home = at((left + right) / 2, line.middle)
            if home is None:
                return None
            inset = min(_TOLERANCE_POINTS, (right - left) / 2)
            words, crossing = (
                words + 1,
                crossing + (at(left + inset, line.middle) is not at(right - inset, line.middle)),
            )
            placed.append((word, home))
        for _, run in groupby(placed, key=lambda each: id(each[1])):
            (first, home), *rest = run
            home.append(line.part(first.start(), (rest[-1][0] if rest else first).end()))

    for inner_boxes in inner:
        left, top, right, bottom = inner_boxes[0]
        if (home := at((left + right) / 2, (top + bottom) / 2)) and (nested := _filled(inner_boxes, home)):
            fold_into(home, nested)

    grid = [row for band in grid if any(band) for row in _rows_of(band, grid)]
    used = [
        n for n in range(len(xs) - 1) if any(row[n] and (not n or row[n] is not row[n - 1]) for row in grid)
    ]
    grid = [[row[n] for n in used] for row in grid]
    cells = [cell for row in grid for cell in row]
    is_table = len(used) > 1 and (len(grid) > 1 or len(used) > 2) and crossing <= _MOST_CROSSING_WORDS * words
    if (
        not is_table
        or sum(map(bool, cells)) < _LEAST_FILLED * len(cells)
        or max(map(len, cells)) > MOST_CELL_LINES
    ):
        return None
    return Table(grid, sources)


def _rows_of(band: list[Cell], bands: Sequence[Sequence[Cell]]) -> list[list[Cell]]:
    """Between two rules there may be one row whose cells wrap, or many rows. Figures do not wrap."""
    first = band[0]
    if len(first) < 2 or len({id(cell) for cell in band}) < len(band):
        return [band]
    others = [cell for cell in band[1:] if cell]
    if not others or not all(any(line.beside(lead) for lead in first) for cell in others for line in cell):
        return [band]
    has_figures = any(len(cell) > 1 and all(FIGURE.fullmatch(line.text) for line in cell) for cell in band)
    terse = all(len(line.text.split()) <= _MOST_WORDS_UNWRAPPED for line in first)
    is_body = len(bands) <= _FEW_BANDS and (band is not bands[0] or len(bands) == 1)
    has_whole_column = any(len(cell) == len(first) for cell in others)
    if not (has_figures or (is_body and terse and has_whole_column)):
        return [band]
    return [[[line for line in cell if line.beside(lead)] for cell in band] for lead in first]
