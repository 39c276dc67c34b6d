"""A Word table as HTML, with each cell in the columns that it is seen in."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass

from app.library.flowing.package import Element
from app.library.flowing.word.elements import VAL, W, contents, integer, is_on, value
from app.library.flowing.word.styles import Formatting, Styles

_CELL, _ROW = f"{W}tc", f"{W}tr"
_WIDEST_SPAN = 1000
_NARROWEST_COLUMN = 200  # twentieths of a point
# In the order of the flags of `w:cnfStyle`, in which the earlier prevail.
_REGIONS = ("firstRow", "lastRow", "firstCol", "lastCol", "band1Vert", "band2Vert", "band1Horz", "band2Horz")

ReadCell = Callable[[Element, Formatting, bool], str]
"""From a cell, what its table's style gives it, and whether it shares its row."""


@dataclass(slots=True)
class _Cell:
    start: int
    end: int
    markup: str = ""
    height: int = 1


def read_table(parts: Iterable[Element], styles: Styles, read_cell: ReadCell) -> str:
    """`parts` are the table's contents, each of which is looked at only in its turn."""
    table = _Table(styles, read_cell)
    for part in parts:
        if part.tag == _ROW:
            table.add_row(part)
        elif part.tag == f"{W}tblPr":
            table.style_id = value(part, "tblStyle")
        elif part.tag == f"{W}tblGrid":
            widths = (integer(each.get(f"{W}w"), _NARROWEST_COLUMN) for each in part.iterfind(f"{W}gridCol"))
            table.slivers = {x for x, width in enumerate(widths) if width < _NARROWEST_COLUMN}
    return table.html()


class _Table:
    def __init__(self, styles: Styles, read_cell: ReadCell) -> None:
        self.style_id: str | None = None
        self.slivers: set[int] = set()
        """The grid has a column for each gap between borders that do not quite line up."""
        self._styles, self._read_cell = styles, read_cell
        self._rows: list[list[_Cell]] = []
        self._header_rows = 0
        self._merging: dict[int, _Cell] = {}
        """The cells that may go on into the next row, by their first column."""

    def add_row(self, row: Element) -> None:
        properties = next(row.iterchildren(f"{W}trPr"), None)
        if is_on(properties, "del"):
            return
        elements = [each for each in contents(row) if each.tag == _CELL]
        above, self._merging = self._merging, {}
        x = min(integer(value(properties, "gridBefore"), 0), _WIDEST_SPAN)
        cells = [_Cell(n, n + 1) for n in range(x) if n not in self.slivers]
        for element in elements:
            own = next(element.iterchildren(f"{W}tcPr"), None)
            settings = {} if own is None else {each.tag: each.get(VAL, "continue") for each in own}
            start, x = x, x + min(max(integer(settings.get(f"{W}gridSpan"), 1), 1), _WIDEST_SPAN)
            merge = settings.get(f"{W}vMerge")
            if settings.get(f"{W}hMerge") == "continue" and cells:
                cells[-1].end = x if cells[-1].end == start else cells[-1].end
            elif merge == "continue" and start in above:
                self._merging[start] = above[start]
                above[start].height += 1
            else:
                regions = _regions(value(properties, "cnfStyle"), settings.get(f"{W}cnfStyle"))
                markup = self._read_cell(
                    element, self._styles.table(self.style_id, regions), len(elements) > 1
                )
                cells.append(_Cell(start, x, "" if f"{W}cellDel" in settings else markup))
                if merge:
                    self._merging[start] = cells[-1]
        if self._header_rows == len(self._rows) and is_on(properties, "tblHeader"):
            self._header_rows += 1
        self._rows.append(cells)

    def html(self) -> str:
        spans = {range(cell.start, cell.end) for row in self._rows for cell in row}
        columns = {next((x for x in span if x not in self.slivers), span.start) for span in spans}
        widths = {(span.start, span.stop): len(columns.intersection(span)) for span in spans}
        markup = ["<table>"]
        for y, row in enumerate(self._rows):
            tag = "th" if y < self._header_rows else "td"
            markup.append("<tr>")
            for cell in row:
                width, height = widths[cell.start, cell.end], cell.height
                merged = f' colspan="{width}" rowspan="{height}"' if width > 1 or height > 1 else ""
                markup.append(f"<{tag}{merged}>{cell.markup}</{tag}>")
            markup.append("</tr>")
        return "".join([*markup, "</table>"])


def _regions(*flags: str | None) -> tuple[str, ...]:
    if not any(flags):
        return ()
    found = [name for n, name in enumerate(_REGIONS) if any(own and own[n : n + 1] == "1" for own in flags)]
    return tuple(reversed(found))
