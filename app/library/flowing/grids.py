"""An HTML table as a grid, in which a merged cell is in each place that it covers."""

from collections.abc import Callable

from bs4 import Tag

_WIDEST_SPAN = 100
_LONGEST_CELL = 1500  # characters
_NEVER_IN_A_CELL = ["table", "h1", "h2", "h3", "h4", "pre"]


def grid_of(table: Tag, is_seen: Callable[[Tag], bool]) -> list[list[Tag | None]]:
    """Empty if the table only lays out the page, and holds no data."""
    if table.get("role") == "presentation" or table.find(_NEVER_IN_A_CELL):
        return []
    rows = sorted(
        filter(is_seen, table.find_all("tr")),
        key=lambda row: row.parent is not None and row.parent.name == "tfoot",
    )
    places: dict[tuple[int, int], Tag] = {}
    for y, row in enumerate(rows):
        x = 0
        for cell in row.find_all(["td", "th"], recursive=False):
            if len(cell.get_text()) > _LONGEST_CELL:
                return []
            while (y, x) in places:
                x += 1
            for down in range(y, min(len(rows), y + (_span(cell, "rowspan") or len(rows)))):
                places |= {(down, x + across): cell for across in range(_span(cell, "colspan") or 1)}
    width = 1 + max((x for _, x in places), default=0)
    return [[places.get((y, x)) for x in range(width)] for y in range(len(rows))] if width > 1 else []


def _span(cell: Tag, name: str) -> int:
    value = str(cell.get(name, "")).strip()[:9]
    return min(int(value), _WIDEST_SPAN) if value.isdecimal() else 1
