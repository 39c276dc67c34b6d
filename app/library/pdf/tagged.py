"""Fill the tables that a page's tags declare. Tags may be wrong, so the page must bear them out."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import groupby, pairwise, takewhile
from math import inf

from app.library.pdf.cells import MOST_CELL_LINES, Cell, Row, Table, left_of, right_of
from app.library.pdf.lettering import Lettering
from app.library.pdf.lines import Line
from app.library.pdf.nested import fold_into
from app.library.pdf.tags import TaggedCell, Tags


def tagged_tables(lines: Sequence[Line], tags: Tags, lettering: Lettering) -> Iterator[Table]:
    for n, rows in enumerate(tags.tables):
        if table := _filled(rows, lines, lettering):
            for cell in {id(cell): cell for row in table.grid for cell in row if len(cell) > 1}.values():
                for later in tags.tables[n + 1 :]:
                    if inner := _filled(later, cell, lettering):
                        fold_into(cell, inner)
            yield table
            lines = [line for line in lines if line not in table.sources]


def _filled(
    rows: Sequence[Sequence[TaggedCell]], lines: Sequence[Line], lettering: Lettering
) -> Table | None:
    cells: list[Row] = [[[] for _ in row] for row in rows]
    homes: dict[int | None, Cell] = {
        content: cell
        for row, own in zip(rows, cells, strict=True)
        for tagged, cell in zip(row, own, strict=True)
        for content in tagged.contents
    }
    words = {line: lettering.words(line) for line in lines}
    sources = [line for line in lines if any(word.content in homes for word in words[line])]
    if any(word.content not in homes for line in sources for word in words[line]):
        return None
    for line in sources:
        for _, run in groupby(words[line], key=lambda word: id(homes[word.content])):
            first, *rest = run
            homes[first.content].append(line.part(first.start, (rest[-1] if rest else first).end))
    if not _is_table(grid := _placed(rows, cells)):
        return None
    headed = takewhile(lambda row: all(cell.is_heading for cell in row if cell.contents), rows)
    return Table(grid, sources, len(list(headed)))


def _placed(rows: Sequence[Sequence[TaggedCell]], cells: Sequence[Row]) -> list[Row]:
    """Browsers tag no empty cell, so those of a short row go by where the full rows have their columns."""
    places = _places(rows, cells, {})
    width = max(map(len, places), default=0)
    ends: dict[int, float] = {}
    for row in (row for row in places if len(row) == width):
        for x, cell in row.items():
            if cell and cell is not row.get(x + 1):
                ends[x] = max(ends.get(x, 0), right_of(cell))
    places = _places(rows, cells, ends)
    if any(x >= width for row in places for x in row):
        return []
    return [[row.get(x, []) for x in range(width)] for row in places if any(row.values())]


def _places(
    rows: Sequence[Sequence[TaggedCell]], cells: Sequence[Row], ends: Mapping[int, float]
) -> list[dict[int, Cell]]:
    """A cell passes over the columns that end before it starts, if its row has too few."""
    places: list[dict[int, Cell]] = [{} for _ in rows]
    for y, (row, own) in enumerate(zip(rows, cells, strict=True)):
        x, spare = 0, max(ends, default=-1) + 1 - len(places[y]) - sum(cell.columns for cell in row)
        for tagged, cell in zip(row, own, strict=True):
            while x in places[y] or (spare > 0 and cell and ends.get(x, inf) < left_of(cell)):
                x, spare = x + 1, spare - (x not in places[y])
            for covered in places[y : y + tagged.rows]:
                covered |= dict.fromkeys(range(x, x + tagged.columns), cell)
    return places


def _is_table(grid: Sequence[Row]) -> bool:
    """And does not only lay out the page: its cells are short, and those of a row stand side by side."""
    filled = [list({id(cell): cell for cell in row if cell}.values()) for row in grid]
    return (
        sum(len(row) > 1 for row in filled) > 1
        and all(len(cell) <= MOST_CELL_LINES for row in filled for cell in row)
        and all(
            right_of(a) <= left_of(b) + 1 or right_of(b) <= left_of(a) + 1
            for row in filled
            for a, b in pairwise(row)
        )
    )
