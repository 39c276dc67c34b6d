"""A Word table as HTML, with each cell in the columns that it is seen in."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cache

from app.library.flowing.package import Element
from app.library.flowing.word.backdrops import is_shaded
from app.library.flowing.word.elements import VAL, W, contents, integer, is_on, length, value
from app.library.flowing.word.styles import SHADED, Formatting, Styles

_CELL, _ROW = f"{W}tc", f"{W}tr"
_WIDEST_SPAN = 1000
# In the order of the flags of `w:cnfStyle`, in which the earlier prevail.
_REGIONS = ("firstRow", "lastRow", "firstCol", "lastCol", "band1Vert", "band2Vert", "band1Horz", "band2Horz")

ReadCell = Callable[[Element, Formatting, bool], str]
"""From a cell, what its table's style and any shading give its runs, and whether it shares its row."""


@dataclass(slots=True)
class _Cell:
    span: range
    """Of the grid's columns."""
    markup: str
    height: int = 1


def read_table(parts: Iterable[Element], styles: Styles, read_cell: ReadCell) -> str:
    """`parts` are the table's contents, each of which is looked at only in its turn."""
    table = _Table(styles, read_cell)
    for part in parts:
        if part.tag == _ROW:
            table.add_row(part)
        elif part.tag == f"{W}tblPr":
            table.style_id, table.is_shaded = value(part, "tblStyle"), is_shaded(part)
        elif part.tag == f"{W}tblGrid":
            table.widths = dict(enumerate(length(each.get(f"{W}w")) for each in part.iterfind(f"{W}gridCol")))
    return table.html()


class _Table:
    def __init__(self, styles: Styles, read_cell: ReadCell) -> None:
        self.style_id: str | None = None
        self.is_shaded = False
        self.widths: dict[int, float] = {}
        self._styles, self._read_cell = styles, read_cell
        self._rows: list[tuple[range, list[_Cell]]] = []
        """Each with the columns that it leaves out before its first cell."""
        self._header_rows = 0
        self._merging: dict[int, _Cell] = {}
        """The cells that may go on into the next row, by their first column."""

    def add_row(self, row: Element) -> None:
        properties = next(row.iterchildren(f"{W}trPr"), None)
        if is_on(properties, "del"):
            return
        elements = [each for each in contents(row) if each.tag == _CELL]
        above, self._merging = self._merging, {}
        x = min(max(integer(value(properties, "gridBefore"), 0), 0), _WIDEST_SPAN)
        skipped, cells = range(x), list[_Cell]()
        for element in elements:
            own = next(element.iterchildren(f"{W}tcPr"), None)
            settings = {} if own is None else {each.tag: each.get(VAL, "continue") for each in own}
            start, x = x, x + min(max(integer(settings.get(f"{W}gridSpan"), 1), 1), _WIDEST_SPAN)
            merge = settings.get(f"{W}vMerge")
            if settings.get(f"{W}hMerge") == "continue" and cells and cells[-1].span.stop == start:
                cells[-1].span = range(cells[-1].span.start, x)
            elif merge == "continue" and start in above:
                self._merging[start] = above[start]
                above[start].height += 1
            else:
                regions = _regions(value(properties, "cnfStyle"), settings.get(f"{W}cnfStyle"))
                shading = SHADED * (self.is_shaded or (f"{W}shd" in settings and is_shaded(own)))
                around = self._styles.table(self.style_id, regions) + shading
                markup = self._read_cell(element, around, len(elements) > 1)
                cells.append(_Cell(range(start, x), "" if f"{W}cellDel" in settings else markup))
                if merge:
                    self._merging[start] = cells[-1]
        if self._header_rows == len(self._rows) and is_on(properties, "tblHeader"):
            self._header_rows += 1
        self._rows.append((skipped, cells))

    def html(self) -> str:
        columns = self._columns()
        width = cache(lambda span: len(columns.intersection(span)))
        markup = ["<table>"]
        for y, (skipped, cells) in enumerate(self._rows):
            tag = "th" if y < self._header_rows else "td"
            markup.append("<tr>" + f"<{tag}></{tag}>" * width(skipped))
            for cell in cells:
                across, down = width(cell.span), cell.height
                merged = f' colspan="{across}" rowspan="{down}"' if across > 1 or down > 1 else ""
                markup.append(f"<{tag}{merged}>{cell.markup}</{tag}>")
            markup.append("</tr>")
        return "".join([*markup, "</table>"])

    def _columns(self) -> set[int]:
        """Those that some cell needs. The grid has one more for each border that is out of line."""
        columns: set[int] = set()
        spans = {cell.span for _, cells in self._rows for cell in cells}
        for span in sorted(spans, key=lambda span: (len(span), span.start)):
            if columns.isdisjoint(span):
                columns.add(max(span, key=lambda x: self.widths.get(x, 0)))
        return columns


def _regions(*flags: str | None) -> tuple[str, ...]:
    if not any(flags):
        return ()
    found = [name for n, name in enumerate(_REGIONS) if any(own and own[n : n + 1] == "1" for own in flags)]
    return tuple(reversed(found))
