"""An HTML table as a grid, in which a merged cell is in each place that it covers."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import takewhile

from bs4 import Tag
from bs4.element import PageElement

from app.clean_text import one_line
from app.library.flowing.elements import HEADINGS, number_of
from app.library.flowing.manuscript import Paragraph
from app.library.rows import arranged

LONGEST_CELL = 1500  # characters
_WIDEST_SPAN, _WIDEST_TABLE = 100, 500
_CELLS = ("td", "th")
_SIGNS_OF_LAYOUT = {"table", "h1", "h2", "h3", "h4", "pre"}


@dataclass(frozen=True)
class Grid:
    places: list[list[Tag]]
    """A place that no cell covers has an empty one."""
    header_rows: int
    """How many the markup calls the header."""
    outside: list[PageElement]
    """The caption, and whatever else is in the table and in no cell."""

    def arranged(self, read: Callable[[Tag], Paragraph]) -> tuple[list[Tag], Iterator[list[list[Paragraph]]]]:
        """Its titles, and its rows that have any text. Each cell is read once, when its row is reached."""
        titles, body = arranged(self.places, self.header_rows, lambda cell: one_line(cell.get_text()))
        texts: dict[int, Paragraph] = {}

        def text_of(cell: Tag) -> Paragraph:
            if id(cell) not in texts:
                texts[id(cell)] = read(cell)
            return texts[id(cell)]

        written = (
            [[text for cell in place if (text := text_of(cell)).text] for place in row] for row in body
        )
        return titles, filter(any, written)


def grid_of(table: Tag, takes_room: Callable[[Tag], bool]) -> Grid | None:
    """None if the table only lays out the page, and holds no data."""
    if table.get("role") in ("presentation", "none"):
        return None
    outside: list[PageElement] = []
    found = sorted(_parts(table, ("tr",), takes_room, outside), key=lambda row: _group(row) == "tfoot")
    rows = [list(_parts(row, _CELLS, takes_room, outside)) for row in found]
    header_rows = len(list(takewhile(_is_header, rows)))
    if _lays_out(table, rows, has_header=header_rows > 0) or not (places := _placed(found, rows)):
        return None
    return Grid(places, header_rows, outside)


def _parts(
    parent: Tag, names: tuple[str, ...], takes_room: Callable[[Tag], bool], outside: list[PageElement]
) -> Iterator[Tag]:
    """Its own rows or cells, in whatever they are wrapped, and not those of a table within it."""
    for child in parent.children:
        if not isinstance(child, Tag):
            outside.append(child)
        elif not takes_room(child):
            continue
        elif child.name in names:
            yield child
        elif child.name not in ("table", "caption", *_CELLS) and child.find(names):
            yield from _parts(child, names, takes_room, outside)
        else:
            outside.append(child)


def _group(row: Tag | None) -> str:
    return row.parent.name if row and row.parent else ""


def _is_header(cells: list[Tag]) -> bool:
    written = [cell for cell in cells if cell.get_text().strip()]
    return bool(written) and (
        _group(written[0].parent) == "thead"
        or all(cell.name == "th" for cell in written)
        or (len(written) > 1 and all(map(_is_a_heading, written)))
    )


def _is_a_heading(cell: Tag) -> bool:
    heading = cell.find(list(HEADINGS))
    return heading is not None and heading.get_text().strip() == cell.get_text().strip()


def _lays_out(table: Tag, rows: list[list[Tag]], *, has_header: bool) -> bool:
    """A page that is laid out by a table has long cells, or headings, or one row that holds the rest."""
    held: set[str] = set()
    for cell in (cell for cells in rows for cell in cells):
        length = 0
        for node in _own(cell):
            if isinstance(node, Tag):
                held.add(node.name)
            else:
                length += len(node.get_text().strip())
        if length > LONGEST_CELL:
            return True
    if not (held := held & _SIGNS_OF_LAYOUT):
        return False
    divided = [cells for cells in rows if sum(bool(cell.get_text().strip()) for cell in cells) > 1]
    if len(divided) < 2 or "pre" in held:
        return True
    if has_header or held != {"table"}:
        return not has_header
    holds_a_page = table.find(list(HEADINGS)) is not None or len(one_line(table.get_text())) > LONGEST_CELL
    return holds_a_page and any(cell.find("table") for cell in divided[0])


def _own(tag: Tag) -> Iterator[PageElement]:
    """All that is in it, but not what is in a table within it."""
    for child in tag.children:
        yield child
        if isinstance(child, Tag) and child.name != "table":
            yield from _own(child)


def _placed(found: list[Tag], rows: list[list[Tag]]) -> list[list[Tag]]:
    """A column in which no cell starts has no width in a browser, and is left out."""
    placed: list[dict[int, Tag]] = []
    starts: set[int] = set()
    last_rows: dict[int, int] = {}
    for y, cells in enumerate(rows):
        above = placed[-1] if placed else {}
        row = {x: cell for x, cell in above.items() if last_rows[x] >= y}
        # A browser ends a merged cell with its group of rows. Converters do not, and leave room for it.
        if y and found[y].parent is not found[y - 1].parent and sum(map(_width, cells)) >= len(above):
            row = {}
        x = 0
        for cell in cells:
            while x in row:
                x += 1
            if x > _WIDEST_TABLE:
                return []
            starts.add(x)
            last_row = y + (number_of(cell, "rowspan", 1) or len(rows)) - 1
            for across in range(x, x + _width(cell)):
                row[across], last_rows[across] = cell, last_row
        placed.append(row)
    columns = sorted(starts)
    return [[row.get(x) or Tag(name="td") for x in columns] for row in placed] if len(columns) > 1 else []


def _width(cell: Tag) -> int:
    return min(number_of(cell, "colspan", 1) or 1, _WIDEST_SPAN)
