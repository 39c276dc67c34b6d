"""Tell which cells of a table without a grid cover several places, by its few rules and by their centres."""

from collections.abc import Sequence
from itertools import pairwise, takewhile

from app.library.boxes import Boxes
from app.library.pdf.cells import (
    EXACT_POINTS,
    FIGURE,
    Cell,
    Row,
    base_of,
    bottom_of,
    left_of,
    middle_of,
    right_of,
    text_of,
    top_of,
)
from app.library.pdf.drawing import Drawing

_MOST_TIERS = 3
# In heights of the characters.
_OFF_CENTRE = 0.5
_OVERLAP = 0.3
_RULE_REACH = 1.2


def rules_under(row: Row, following: Row | None, drawing: Drawing) -> Boxes:
    """Those between the two rows, or close under the last."""
    size = max(cell[0].size for cell in row if cell)
    start = base_of(row) - _OVERLAP * size
    end = top_of(following) + _OVERLAP * size if following else bottom_of(row) + _RULE_REACH * size
    left, y, right, _ = (across := drawing.across).T
    cells = [cell for cell in (*row, *(following or ())) if cell]
    meets = (left < max(map(right_of, cells))) & (right > min(map(left_of, cells)))
    return across.compress((start < y) & (y < end) & meets & (right - left > size), axis=0)


def run_under(rules: Boxes, row: Row) -> bool:
    """Whether every cell of the row has one of them."""
    middles = [middle_of(cell) for cell in row if cell]
    return all(((rules[:, 0] < x) & (x < rules[:, 2])).any() for x in middles)


def header_rows(grid: Sequence[Row], drawing: Drawing) -> int:
    """How many rows stand over the rule that closes the header. Nought if there is none."""
    widest = max(grid, key=lambda row: len({id(cell) for cell in row if cell}))
    rules = [rules_under(row, following, drawing) for row, following in pairwise(grid[: _MOST_TIERS + 1])]
    ruled = [[run_under(own, [cell]) for cell in widest if cell] for own in rules]
    closed = list(map(all, ruled))
    count = closed.index(True) + 1 if any(closed) else len(list(takewhile(lambda row: sum(row) > 1, ruled)))
    # A rule may also come before a total, or after a group of rows.
    tiers = grid[:count]
    has_figures = any(FIGURE.fullmatch(text_of(row[0])) for row in tiers[1:])
    has_room = all(len({id(cell) for cell in a if cell}) < len(a) or not all(b) for a, b in pairwise(tiers))
    return count if has_room and not has_figures else 0


def merge_cells(grid: Sequence[Row], drawing: Drawing, tiers: int) -> None:
    """Puts each merged cell in the empty places that it covers. The header has `tiers` rows, if known."""
    _merge_down(grid)
    for n, (row, following) in enumerate(pairwise(grid[: max(2, tiers)])):
        _Tier(row, grid[n + 1 :], drawing, rules_under(row, following, drawing)).spread(tiers - n)


def _merge_down(grid: Sequence[Row]) -> None:
    """A cell covers the rows that it stands beside. If it is centred, it reaches as far down as up."""
    tops = [top_of(row) for row in grid]
    for y, row in enumerate(grid):
        for x, cell in enumerate(row):
            if cell and not (y and grid[y - 1][x] is cell):
                size = cell[0].size
                lead = cell[0].top - tops[y] if cell[-1].bottom > base_of(row) + _OVERLAP * size else 0
                for below in range(y + 1, len(grid)):
                    if grid[below][x] or tops[below] > cell[-1].bottom + lead - 2 * _OVERLAP * size:
                        break
                    grid[below][x] = cell


class _Tier:
    """A row of headings, each of which may stand over several columns."""

    def __init__(self, row: Row, body: Sequence[Row], drawing: Drawing, rules: Boxes) -> None:
        self._row, self._under, self._posts, self._rules = row, body[0], drawing.down, rules
        own = [[r[x] for r in body if r[x] and sum(c is r[x] for c in r) == 1] for x in range(len(row))]
        columns = [[line for cell in cells for line in cell] or row[x] for x, cells in enumerate(own)]
        self._edges = [(left_of(lines), right_of(lines)) if lines else (0, 0) for lines in columns]

    def spread(self, tiers: int) -> None:
        """`tiers` is how many rows are known to be headings, from this one on."""
        headings = [
            cell
            for cell in {id(cell): cell for cell in self._row if cell}.values()
            if not any(cell is other for other in self._under)
        ]
        unsettled = []
        for heading in headings:
            if columns := self._ruled_off(heading, headings):
                self._put(heading, columns)
            else:
                unsettled.append(heading)
        # Each has the least that would explain its place, before any takes more.
        centred = [heading for heading in unsettled if sum(self._is_flush(heading)) != 1]
        for choose in (min, max):
            for heading in centred:
                self._put(heading, choose(self._centred(heading) or [range(0)], key=len))
        for heading in unsettled:
            onwards = range(self._own(heading).start, self._room(heading).stop)
            # Over the data, a blank heading may also be that of a column which needs none.
            kinds = {bool(FIGURE.fullmatch(text_of(self._under[n]))) for n in onwards}
            is_plain = onwards.start > 0 if tiers > 1 else tiers == 1 and self._row[0] and len(kinds) == 1
            if is_plain and self._is_flush(heading)[0]:
                self._put(heading, onwards)

    def _is_flush(self, heading: Cell) -> tuple[bool, bool]:
        """With its columns, on the left and on the right."""
        own = self._own(heading)
        left, right = self._edges[own[0]][0], self._edges[own[-1]][1]
        return abs(left_of(heading) - left) < EXACT_POINTS, abs(right_of(heading) - right) < EXACT_POINTS

    def _ruled_off(self, heading: Cell, headings: Sequence[Cell]) -> list[int]:
        """The columns over a rule of its own, or between the two upright ones beside it."""
        x, y = middle_of(heading), heading[-1].middle
        posts = self._posts[(self._posts[:, 1] < y) & (y < self._posts[:, 3]), 0]
        spans = [(left, right) for left, _, right, _ in self._rules.tolist() if left > self._edges[0][1]]
        if (posts < x).any():
            spans.append((posts[posts < x].max(), posts[posts > x].min(initial=self._edges[-1][1])))
        for left, right in spans:
            if [other for other in headings if left < middle_of(other) < right] == [heading]:
                return [n for n in self._room(heading) if left < sum(self._edges[n]) / 2 < right]
        return []

    def _centred(self, heading: Cell) -> list[range]:
        """The runs of columns over whose middle it stands. The first names the rows, and stays out."""
        own, room = self._own(heading), self._room(heading)

        def fits(first: int, last: int) -> bool:
            left, right = self._edges[first][0], self._edges[last][1]
            # Text that is flush left says nothing of where its column ends, but the next column does.
            step = (self._edges[last][0] - left) / max(1, last - first)
            ends = (right, max(right, self._edges[last][0] + step - heading[0].size))
            return any(
                abs((left + end) / 2 - middle_of(heading)) < _OFF_CENTRE * heading[0].size for end in ends
            )

        return [
            range(first, last + 1)
            for first in range(max(room.start, min(1, own.start)), own.start + 1)
            for last in range(own.stop - 1, room.stop)
            if fits(first, last)
        ]

    def _own(self, heading: Cell) -> range:
        places = [n for n, cell in enumerate(self._row) if cell is heading]
        return range(places[0], places[-1] + 1)

    def _room(self, heading: Cell) -> range:
        """Its own columns, and those on each side that have something under an empty heading."""

        def is_free(n: int) -> bool:
            return not self._row[n] and bool(self._under[n])

        own = self._own(heading)
        before = list(takewhile(is_free, reversed(range(own.start))))
        after = list(takewhile(is_free, range(own.stop, len(self._row))))
        return range(own.start - len(before), own.stop + len(after))

    def _put(self, heading: Cell, columns: Sequence[int]) -> None:
        for n in columns:
            self._row[n] = heading
