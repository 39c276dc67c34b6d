"""Group a page's lines into cells, rows and runs of rows, by the order in which they are drawn."""

import re
from collections.abc import Iterator, Mapping, Sequence
from itertools import pairwise, zip_longest

import numpy as np

from app.library.listings import TABLE_CAPTION
from app.library.pdf.cells import (
    EXACT_POINTS,
    FIGURE,
    Cell,
    Row,
    base_of,
    bottom_of,
    left_of,
    right_of,
    spaces_in,
    text_of,
    top_of,
)
from app.library.pdf.drawing import Drawing
from app.library.pdf.lines import Line
from app.library.pdf.merged import rules_under, run_under
from app.library.pdf.prose import is_fixed_width
from app.library.text import ends_sentence

MARKER = re.compile(
    r"[^\w\s]{1,3}|[(\[]?(?:\d{1,3}|[a-zA-Z]|[ivx]{1,4}|[IVX]{1,4})[.)\]]|\([\d.]+[a-z]?\)|\d+(\.\d+){2,}"
)
_LONGEST_HEADING_WORDS = 8
# In heights of the characters.
FLUSH = 0.25
NARROW_GUTTER = 0.45
GUTTER = 0.7
_WRAPPED = 0.6
_ABOVE_ITS_ROW = 3.0
_BETWEEN_ROWS, _BETWEEN_LIKE_ROWS = 2.0, 2.5
_NEAR = 8.0
_SAME = 0.04
_OTHER_SIZE = 0.1


def pieces_of(lines: Sequence[Line], seams: Mapping[Line, Sequence[int]]) -> dict[Line, Line]:
    """The parts of each line that may be in different cells, each with its line.

    A column's widest cell may leave little room before the next, which starts where the others do.
    """
    starts = [(line.placed.boxes[gap, 0], line.middle) for line in lines for gap in line.gaps]
    starts += [(line.left, line.middle) for last, line in pairwise(lines) if is_right_of(line, last)]
    xs, ys = np.array(starts).reshape(-1, 2).T

    def cuts(line: Line) -> list[int]:
        near = xs[(abs(ys - line.middle) < _NEAR * line.size) & (ys != line.middle)]
        if len(near) < 2 or is_fixed_width(line) or not (spaces := spaces_in(line)):
            return line.gaps
        narrowest = min(end - start for _, start, end in spaces) if len(spaces) > 1 else 0
        least = max(NARROW_GUTTER * line.size, 2 * narrowest)
        tight = [
            n for n, start, end in spaces if end - start > least and sum(abs(near - end) < EXACT_POINTS) > 1
        ]
        return sorted({*line.gaps, *tight})

    pieces: dict[Line, Line] = {}
    for line, following in zip_longest(lines, lines[1:]):
        own = sorted({*cuts(line), *seams.get(line, ())})
        spans = list(pairwise([0, *_unjustified(line, own, following), len(line.text)]))
        pieces |= {line.part(*span): line for span in spans} if len(spans) > 1 else {line: line}
    return pieces


def _unjustified(line: Line, cuts: list[int], following: Line | None) -> list[int]:
    """Without the gaps of a last cell that is stretched to be as wide as its next line."""
    if cuts and following and not following.gaps and abs(following.right - line.right) < EXACT_POINTS:
        for n, cut in enumerate(cuts):
            if (
                abs(line.placed.boxes[cut, 0] - following.left) < EXACT_POINTS
                and len(following.text.split()) > 2
            ):
                return cuts[: n + 1]
    return cuts


def is_right_of(line: Line, last: Line, gutter: float = GUTTER) -> bool:
    near = last.top - 4 * _ABOVE_ITS_ROW * line.size < line.top < last.bottom + line.size
    return near and line.left > last.right + gutter * line.size


def runs_of(pieces: Sequence[Line], drawing: Drawing, gutter: float) -> Iterator[list[Row]]:
    """Rows that follow closely. One with a single cell may be among them, if it keeps to a column."""
    run: list[Row] = []
    before: Row = []
    for last, row in pairwise([[], *_rows(pieces, drawing, gutter), []]):
        is_ruled = bool(run) and _has_ruled_header([*run[:2], row][:3] if row else run[:3], drawing)
        if not (run and row and _belongs(run, row, is_ruled=is_ruled)):
            while run and len(run[-1]) == 1 and not (is_ruled and _ends(run, drawing)):
                run.pop()
            if len(run) > 1:
                is_headed = len(before) == 1 and _heads(run, before, drawing)
                yield from _parted([before, *run] if is_headed else run, drawing)
            run, before = [], [] if run and run[-1] is last else last
        if run or (len(row) > 1 and not TABLE_CAPTION.fullmatch(row[0][0].text)):
            run.append(row)


def _parted(run: list[Row], drawing: Drawing) -> Iterator[list[Row]]:
    """At each lone line that comes before the ruled header of another table."""
    for n in range(2, len(run) - 2):
        if len(run[n]) == 1 < len(run[n - 1]) and not _has_ruled_header(run[n - 1 : n + 2], drawing):
            has_figures = any(FIGURE.fullmatch(cell[0].text) for cell in run[n + 1])
            if _has_ruled_header(run[n + 1 : n + 3], drawing) and not has_figures:
                yield run[:n]
                yield from _parted(run[n + 1 :], drawing)
                return
    yield run


def _rows(pieces: Sequence[Line], drawing: Drawing, gutter: float) -> list[Row]:
    """Each piece starts a cell to the right of the last, goes on with the last, or starts a row."""
    rows: list[Row] = []
    for piece, following in zip_longest(pieces, pieces[1:]):
        row = rows[-1] if rows else []
        if len(row) == 1 and is_right_of(piece, row[0][0], gutter):
            # A first cell that wraps has so far looked like several rows.
            while len(rows) > 1 and len(rows[-2]) == 1 and _wraps(rows[-2][0][-1], row[0][0]):
                above = rows[-2][0][-1]
                if not (above.bottom > piece.top + FLUSH * piece.size and is_right_of(piece, above, gutter)):
                    break
                row[0][:0] = rows.pop(-2)[0]
        if row and _is_level_with(piece, row, gutter):
            row.append([piece])
        elif len(row) > 1 and piece.left > right_of(row[-2]) and _goes_on(row[-1], piece, following, drawing):
            row[-1].append(piece)
        else:
            rows.append([[piece]])
    return rows


def _wraps(line: Line, following: Line) -> bool:
    under = line.middle < following.top < line.bottom + _WRAPPED * line.size
    figures = FIGURE.fullmatch(line.text) and FIGURE.fullmatch(following.text)
    return under and following.left < line.right and line.left < following.right and not figures


def _goes_on(cell: Cell, piece: Line, following: Line | None, drawing: Drawing) -> bool:
    """And is not the first cell of a row that starts late, under a rule or under a wide heading."""
    is_beside = (
        following is not None and following.beside(piece) and piece.right < following.left < right_of(cell)
    )
    is_headed = is_beside and len(text_of(cell).split()) <= _LONGEST_HEADING_WORDS
    return _wraps(cell[-1], piece) and not is_headed and not len(rules_under([cell], [[piece]], drawing))


def _is_level_with(piece: Line, row: Row, gutter: float) -> bool:
    gutter = min(gutter, NARROW_GUTTER) if piece.beside(row[-1][-1]) else gutter
    is_apart = piece.left > right_of(row[-1]) + gutter * piece.size
    reach = FLUSH * piece.size
    return (
        is_apart
        and top_of(row) - _ABOVE_ITS_ROW * piece.size < piece.middle
        and piece.top < bottom_of(row) - reach
    )


def _has_ruled_header(rows: Sequence[Row], drawing: Drawing) -> bool:
    """Under one, lines need less to pass for rows."""
    return any(
        sum(run_under(rules, [cell]) for cell in max(above, row, key=len)) > 1
        for above, row in pairwise(rows)
        if len(rules := rules_under(above, row, drawing))
    )


def _belongs(run: Sequence[Row], row: Row, *, is_ruled: bool) -> bool:
    above, widest, line = run[-1], max(run, key=len), row[0][0]
    met = [
        sum(left_of(cell) < right_of(own) and left_of(own) < right_of(cell) for cell in widest) for own in row
    ]
    # A cell that is merged with the next row stands lower than the others.
    fits = set(met) == {1} and len(row) == len(widest) - 1
    floor = base_of(above) if is_ruled or fits else bottom_of(above)
    reach = _BETWEEN_LIKE_ROWS if len(row) >= len(above) > 2 else _BETWEEN_ROWS
    if not floor - line.size < top_of(row) < bottom_of(above) + reach * line.size:
        return False
    if len(row) > 1:  # A list or a numbered heading may come just after a table, and a list just before.
        largest = max(cell[0].size for each in (widest, above) for cell in each)
        if len(row) == 2 and len(run) > 1 and all(cell[0].size > (1 + _OTHER_SIZE) * largest for cell in row):
            return False
        is_flush = len(above) > 1 and abs(left_of(above[1]) - left_of(row[1])) < FLUSH * line.size
        if _is_item(row):
            return is_flush or _is_item(above) or len(above) == 1
        return is_flush or not all(len(each) == 1 or _is_item(each) for each in run)
    if TABLE_CAPTION.match(line.text):
        return False
    # It may also be a heading between two tables.
    is_alike = any(abs(line.size - cell[0].size) < _OTHER_SIZE * line.size for cell in above)
    return met[0] <= 1 and ((len(above) > 1 and is_alike) or (is_ruled and _keeps_step([*run, row])))


def _is_item(row: Row) -> bool:
    return len(row) == 2 and MARKER.fullmatch(row[0][0].text) is not None


def _keeps_step(run: Sequence[Row]) -> bool:
    """Whether the last row is as far from the one before as others are, and keeps to a column."""
    *gaps, last = (top_of(row) - bottom_of(above) for above, row in pairwise(run))
    line = run[-1][0][0]
    is_flush = any(
        abs(left_of(cell) - line.left) < EXACT_POINTS for row in run if len(row) > 1 for cell in row
    )
    return is_flush and any(abs(last - gap) < _SAME * line.size for gap in gaps)


def _ends(run: Sequence[Row], drawing: Drawing) -> bool:
    """Whether a row with one cell is the table's last, and not the text after it."""
    if len(run) < 3 or ends_sentence(run[-1][0][-1].text):
        return False
    widest = max(run, key=len)
    if run_under(rules_under(run[-2], run[-1], drawing), widest):
        return False
    return _keeps_step(run) or run_under(rules_under(run[-1], None, drawing), widest)


def _heads(run: Sequence[Row], alone: Row, drawing: Drawing) -> bool:
    """Whether a line is a heading over some of the columns, and not the table's title."""
    ((line, *_),) = alone
    first, widest = run[0][0][0], max(run, key=len)
    rules = rules_under(alone, run[0], drawing)
    is_label = len(line.text.split()) <= _LONGEST_HEADING_WORDS and not TABLE_CAPTION.match(line.text)
    is_within = right_of(widest[0]) < line.left and line.right < right_of(widest[-1]) + line.size
    is_near = 0 < first.top - line.middle < 2 * line.size
    if not (is_label and is_within and is_near) or ends_sentence(line.text):
        return False
    if len(rules):
        return not run_under(rules, widest[:1])
    # A title is centred on the whole table, or on the page.
    middles = ((left_of(widest[n]) + right_of(widest[-1])) / 2 for n in (0, 1))
    whole, rest = (abs(x - (line.left + line.right) / 2) for x in middles)
    is_close = (
        first.top - line.bottom < _WRAPPED * line.size and abs(line.size - first.size) < _SAME * line.size
    )
    return is_close and len(widest) > 2 and rest < min(whole, line.size)
