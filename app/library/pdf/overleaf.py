"""Mend a table that a page break cuts: its header, and a row that is partly on each page."""

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

from app.library import rows
from app.library.pdf.cells import FIGURE
from app.library.pdf.lines import Line, Role
from app.library.pdf.order import Block
from app.library.pdf.placed import Placed
from app.library.pdf.tables import row_of
from app.library.text import ends_sentence

_CONTINUED = re.compile(r"\bcont(inued|'d|\.)", re.IGNORECASE)
_CELL = re.compile(r"(?<!\\)\| ?(.*?) ?(?=(?<!\\)\|)")
_LIKE_WIDTH = 0.7


def join_tables(pages: Sequence[list[Block]]) -> None:
    """A table that goes on overleaf gets its header again. A cut row goes whole to its first page."""
    for before, after in pairwise(pages):
        opening = [(block, line) for block in after[:2] for line in block[:2]][:2]
        if opening and opening[0][1].role is Role.TEXT and _CONTINUED.search(opening[0][1].text):
            del opening[0]
        if not (opening and opening[0][1].role is Role.HEADER and (table := _last_table(before))):
            continue
        header, last, (block, first) = table[0], table[-1], opening[0]
        n = block.index(first)
        if _goes_on(header, last, first):
            block.insert(n, replace(first, placed=Placed.nowhere(header.text)))
            first.role = Role.ROW
        if block[n].text == header.text and block[n + 1 :] and _is_rest_of(last, block[n + 1]):
            ends = (Placed.nowhere(f" {end.text}".rstrip()) for end in _cells(block.pop(n + 1)))
            last.placed = row_of([Placed.joined(cell) for cell in zip(_cells(last), ends, strict=True)])


def _last_table(page: Sequence[Block]) -> list[Line]:
    """If the page ends with one. Under it there may be a footnote, or a word that it is continued."""
    lines = [line for block in page for line in block]
    while (
        lines
        and lines[-1].role is Role.TEXT
        and (lines[-1].text[0] == "[" or _CONTINUED.search(lines[-1].text))
    ):
        lines.pop()
    headers = [n for n, line in enumerate(lines) if line.role is Role.HEADER]
    return lines[headers[-1] :] if headers and lines[-1].role is Role.ROW else []


def _goes_on(header: Line, last: Line, first: Line) -> bool:
    above, below = rows.cells_of(last.text), rows.cells_of(first.text)
    if first.text == header.text or not rows.is_header(header.text) or len(above) != len(below):
        return False
    names_figures = any(
        FIGURE.fullmatch(a) and b and not any(map(str.isdecimal, b))
        for a, b in zip(above, below, strict=True)
    )
    return not names_figures and _LIKE_WIDTH < first.width / last.width < 1 / _LIKE_WIDTH


def _is_rest_of(last: Line, line: Line) -> bool:
    """Whether it has only the ends of sentences that the last row's cells begin."""
    above, below = rows.cells_of(last.text), rows.cells_of(line.text)
    if line.role is not Role.ROW or len(above) != len(below):
        return False
    return all(
        start[:1].isupper() and " " in start and not ends_sentence(start) and end[0].islower()
        for start, end in zip(above, below, strict=True)
        if end
    )


def _cells(row: Line) -> list[Placed]:
    return [row.placed[slice(*cell.span(1))] for cell in _CELL.finditer(row.text)]
