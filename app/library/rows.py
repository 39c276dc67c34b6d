"""A table in a page's text: a line for each row, as in Markdown, and the first is the header.

| Bird | Spring | Autumn |
| Teal | | 58 |

A merged cell is written in each place that it covers, so that every row can be read alone.
"""

import re
from collections.abc import Callable, Sequence

from app.library.tiers import Cell, Tiers

ROW = re.compile(r"^\| (?:.* )?\|$", re.MULTILINE)
EMPTY = "(empty)"
_LONGEST_HEADING_WORDS = 10
_SENTENCE = re.compile(r" .* .*\w{4}\.$")
_BORDER = re.compile(r"(?<!\\)\|")


def is_row(line: str) -> bool:
    return ROW.fullmatch(line) is not None


def escaped(cell: str) -> str:
    return cell.replace("|", "\\|")


def cells_of(row: str) -> list[str]:
    return [cell.strip().replace("\\|", "|") for cell in _BORDER.split(row)[1:-1]]


def spelt_out(row: str, header: str) -> str:
    """ "Bird: Teal; Spring: (empty); Autumn: 58." A small model cannot count columns."""
    headings, cells = cells_of(header), cells_of(row)
    if len(cells) != len(headings):
        return row
    named = (
        f"{heading}: " * bool(heading) + (cell or EMPTY)
        for heading, cell in zip(headings, cells, strict=True)
    )
    return "; ".join(named).rstrip(".") + "."


def is_header(row: str) -> bool:
    """Whether a table's first row can be one. A list of terms and what they mean often has none."""
    return all(
        len(cell.split()) <= _LONGEST_HEADING_WORDS and not _SENTENCE.search(cell) for cell in cells_of(row)
    )


def header_over(text: str, offset: int) -> tuple[int, int] | None:
    """The span of the header, if `offset` is in one of the rows under one."""
    header, start = None, text.rfind("\n", 0, offset) + 1
    while start and ROW.match(text, start):
        start = text.rfind("\n", 0, start - 1) + 1
        if row := ROW.match(text, start):
            header = row.span()
    return header if header and is_header(text[slice(*header)]) else None


def arranged(
    grid: Sequence[Sequence[Cell]], header_rows: int = 0, text: Callable[[Cell], str] = str
) -> tuple[list[Cell], list[list[list[Cell]]]]:
    """A table's titles, which span it, and its rows. A merged cell is one object in several places.

    Each place in a row has one cell, except in a header of several tiers, which becomes one row.
    `header_rows` is how many the file marks as the header, titles included. `text` gives a cell's words.
    """

    def spans_table(row: Sequence[Cell]) -> bool:
        return len(row) > 1 and all(cell is row[0] for cell in row)

    top = next((n for n, row in enumerate(grid) if not spans_table(row)), len(grid))
    titles, rest = list({id(row[0]): row[0] for row in grid[:top]}.values()), grid[top:]
    if not rest:
        return titles, []
    tiers = Tiers(rest, text).header(header_rows - top)
    header = [list({id(cell): cell for cell in column}.values()) for column in zip(*tiers, strict=True)]
    body = [[[cell] for cell in (row[:1] if spans_table(row) else row)] for row in rest[len(tiers) :]]
    return titles, [header, *body]
