"""A figure, a table and a spread, which the tests of both reading and citing use."""

from app.library.rows import escaped
from tests import books
from tests.library.typesetting import Text, box, column, rule, typeset

CAPTION = "Figure 2.1. Herring landed in two months."


def chart(top):
    axes = [rule(120, top, 120, top + 100), rule(120, top + 100, 320, top + 100)]
    bars = [box(150, top + 40, 190, top + 100), box(230, top + 10, 270, top + 100)]
    return [*axes, *bars, Text("May", 160, top + 112, 8), Text("tons", 110, top + 60, 8, angle=90)]


CATCH = [
    ["Boat", "Cod", "Hake", "Sole"],
    ["Tern", "14", "22", "9"],
    ["Skua", "", "63", ""],
    ["Auk", "37", "", "58"],
]


def row_of(texts):
    """A table's row, as a page's text holds it."""
    return "".join(f"| {escaped(text)} " if text else "| " for text in texts) + "|"


def cells(rows, y=200):
    return [
        Text(text, 76 + 90 * x, y + 18 * n)
        for n, row in enumerate(rows)
        for x, text in enumerate(row)
        if text
    ]


def grid(rows, y=200, across=None):
    top, bottom, right = y - 13, y - 13 + 18 * len(rows), 72 + 90 * len(rows[0])
    lines = [rule(72, top + 18 * n, right, top + 18 * n) for n in across or range(len(rows) + 1)]
    return lines + [rule(x, top, x, bottom) for x in range(72, right + 1, 90)]


def facing(number, *, numbered=True):
    """Its lines are drawn across both pages, as some programs do."""
    halves = [column(books.page_text(number + side), 40 + 400 * side, 60, 55) for side in (0, 1)]
    folios = [Text(str(number + side), 40 + 700 * side, 470) for side in (0, 1)] * numbered
    return sorted(halves[0] + halves[1], key=lambda text: text.y) + folios


NAMES_IT = "Figure 2.1 shows that the herring came late."


ILLUSTRATED = typeset(
    [*column(books.page_text(1)), *chart(300), Text(CAPTION, y=435)],
    [Text(NAMES_IT), *grid(CATCH), *cells(CATCH)],
)
