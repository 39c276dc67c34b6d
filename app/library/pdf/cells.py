"""A table as it is found on a page: a grid of cells, each a list of printed lines."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from app.library.pdf.lines import Line

Cell = list[Line]
Row = list[Cell]

FIGURE = re.compile(r"[-−+±<>≤≥~$£€(]*\d[\d.,:/ ]*[%)]?")
MOST_CELL_LINES = 25
EXACT_POINTS = 0.25
"""How far apart two edges may be that a program set flush."""


@dataclass(frozen=True)
class Table:
    grid: list[Row]
    """A merged cell is the same list in each place that it covers."""
    sources: Sequence[Line]
    """The lines that were cut up to fill it."""
    header_rows: int = 0
    """How many the file sets apart as the header."""


def spaces_in(line: Line) -> list[tuple[int, float, float]]:
    """For each word but the first: its offset, and where the white before it starts and ends."""
    boxes = line.placed.boxes
    return [(n + 1, boxes.item(n - 1, 2), boxes.item(n + 1, 0)) for n, c in enumerate(line.text) if c == " "]


def text_of(cell: Cell) -> str:
    return " ".join(line.text for line in cell)


def left_of(cell: Cell) -> float:
    return min(line.left for line in cell)


def right_of(cell: Cell) -> float:
    return max(line.right for line in cell)


def middle_of(cell: Cell) -> float:
    return (left_of(cell) + right_of(cell)) / 2


def top_of(row: Row) -> float:
    return min(cell[0].top for cell in row if cell)


def bottom_of(row: Row) -> float:
    return max(cell[-1].bottom for cell in row if cell)


def base_of(row: Row) -> float:
    """Where its shortest cell ends. The others may be merged with the rows below."""
    return min(cell[-1].bottom for cell in row if cell)
