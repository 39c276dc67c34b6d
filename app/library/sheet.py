"""Read a table as spreadsheets and school systems save it: rosters and question files alike."""

import csv
import io
import re
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import islice
from typing import NamedTuple

from app.errors import InvalidInputError

_SEPARATORS = ",;\t|"
_LINES_SEARCHED = 100
"""For the headings, and for the separator."""
_MOST_LINES_OF_HEADINGS = 20
_MAX_CELL_CHARS = 10_000_000
# Excel's hint at the separator, and the end of a Markdown fence that was pasted with the table.
_NO_ROW = re.compile(r'\A"?sep=."?[,;\t]*$|^```\s*\Z', re.MULTILINE)

Recogniser = Callable[[list[str]], int]
"""Says how many headings that it knows are among a row's cells."""


class Row(NamedTuple):
    number: int
    """As a spreadsheet shows it."""
    line: int
    """Where it begins in the file. A cell may hold several lines."""
    cells: list[str]
    """Up to the last one that is not blank."""

    def cell(self, column: int | None) -> str:
        return self.cells[column] if column is not None and column < len(self.cells) else ""


@dataclass(frozen=True)
class Sheet:
    headings: Row | None
    rows: list[Row]
    """Those under the headings, without the blank ones and any repeat of the headings."""


def read_sheet(text: str, recognise: Recogniser) -> Sheet:
    """Whatever stands above the headings is a title. If none are recognised, every row is returned."""
    csv.field_size_limit(_MAX_CELL_CHARS)
    lines = io.StringIO(_NO_ROW.sub("", text)).readlines()
    if not (starts := _heading_lines(lines, recognise)):
        separator = max(_SEPARATORS, key=lambda each: _regularity(lines, each))
        return Sheet(None, list(_rows(lines, 0, separator)))
    # Under a single heading, a separator is part of the text, as in "Thorne, Ada". Another one then fits.
    refusals = []
    for start, separator in starts:
        try:
            return _headed(lines, start, separator)
        except InvalidInputError as refusal:
            refusals.append(refusal)
    raise refusals[0]


def _heading_lines(lines: list[str], recognise: Recogniser) -> list[tuple[int, str]]:
    """The index of the first line with the most headings, with each separator that gives it so many."""
    worded = (start for start, line in enumerate(lines) if line.strip(f'{_SEPARATORS}" \n'))
    most, found, is_title = 0, [], False
    for start in islice(worded, _LINES_SEARCHED):
        span = lines[start : start + _MOST_LINES_OF_HEADINGS]
        readings = {separator: _trimmed(next(_split(span, separator))) for separator in _SEPARATORS}
        scores = {separator: (recognise(cells), len(cells)) for separator, cells in readings.items()}
        known, width = top = max(scores.values())
        if wins := known > most or (known == most and is_title):
            most, found = known, [(start, separator) for separator in scores if scores[separator] == top]
        is_title = wins and width == 1  # if more headings follow, as under "Students"
    return found


def _headed(lines: list[str], start: int, separator: str) -> Sheet:
    width = len(next(_split(lines[start:], separator)))
    headings, *rows = _rows(lines, start, separator)
    if wider := next((row for row in rows if len(row.cells) > width), None):
        raise InvalidInputError(
            f"Line {wider.line} has more cells than the headings. "
            f"Put quotes around any text that holds a {separator!r}."
        )
    return Sheet(headings, [row for row in rows if row.cells != headings.cells])


def _regularity(lines: list[str], separator: str) -> int:
    """How many of the first rows the separator cuts into the same number of cells."""
    widths = Counter(len(cells) for cells in _split(lines[:_LINES_SEARCHED], separator) if len(cells) > 1)
    return max(widths.values(), default=0)


def _rows(lines: list[str], start: int, separator: str) -> Iterator[Row]:
    """Strictly, since a quotation mark that is never closed would swallow the rows after it."""
    reader = csv.reader(lines[start:], delimiter=separator, skipinitialspace=True, strict=True)
    line = start + 1
    try:
        for number, cells in enumerate(reader, start=line):
            if kept := _trimmed(cells):
                yield Row(number, line, kept)
            line = start + reader.line_num + 1
    except csv.Error as error:
        raise InvalidInputError(f"Line {line} cannot be read: {error}. Check its quotation marks.") from error


def _split(lines: list[str], separator: str) -> Iterator[list[str]]:
    return csv.reader(lines, delimiter=separator, skipinitialspace=True)


def _trimmed(cells: list[str]) -> list[str]:
    kept = [cell.strip() for cell in cells]
    while kept and not kept[-1]:
        kept.pop()
    return kept
