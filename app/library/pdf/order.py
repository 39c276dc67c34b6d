"""Put a page's lines in reading order.

The order in which a file draws its text is usually the order in which it was written, and it keeps
tables and formulas together as geometry cannot. So it stands, unless the layout plainly contradicts it.
"""

from collections import Counter
from collections.abc import Sequence
from itertools import groupby, pairwise

import numpy as np

from app.library.pdf.lines import Line, run_right_to_left
from app.library.text import ends_sentence

Block = list[Line]
"""Lines that follow each other down one column."""

_FEWEST_COLUMN_LINES = 4
_SHORTEST_PROSE = 12
"""In heights of the line's characters, as is the next."""
_BLOCK_GAP = 1.6
_LIKE_WIDTH = 0.6
_MOST_BLOCKS = 300
_SLACK_POINTS = 2.0


def reading_order(lines: Sequence[Line]) -> list[Block]:
    right_to_left = run_right_to_left(lines)
    blocks = _blocks(_unwoven(lines, right_to_left))
    # A page in so many pieces is a map or a chart, which has no order to find.
    return _sorted(blocks, right_to_left) if 1 < len(blocks) <= _MOST_BLOCKS else blocks


def _unwoven(lines: Sequence[Line], right_to_left: bool) -> list[Line]:
    """Part columns of prose that the file draws row by row. A table's rows stay whole."""
    cell_edges = Counter(
        _gap_edge(line, gap, right_to_left) for line in lines for gap in line.gaps if gap >= _SHORTEST_PROSE
    )
    for gutter, rows in cell_edges.most_common(3):
        if rows < _FEWEST_COLUMN_LINES:
            break
        gutter_x = gutter + (_SLACK_POINTS if right_to_left else -_SLACK_POINTS)
        result: list[Line] = []
        parts = {line: line.cut_at(gutter_x) for line in lines}
        for _, run in groupby(lines, key=lambda line: parts[line] is None):
            woven = list(run)
            cells = [cell for line in woven for cell in parts[line] or ()]
            columns = [[c for c in cells if c.right <= gutter_x], [c for c in cells if c.right > gutter_x]]
            if len(cells) > len(woven) and all(map(is_prose, columns)):
                first, second = reversed(columns) if right_to_left else columns
                woven = [*_unwoven(first, right_to_left), *_unwoven(second, right_to_left)]
            result += woven
        if len(result) > len(lines):
            return result
    return list(lines)


def _gap_edge(line: Line, gap: int, right_to_left: bool) -> int:
    return round(float(line.placed.boxes[gap, 2 if right_to_left else 0]))


def is_prose(column: Sequence[Line]) -> bool:
    """Whether it has sentences, and long lines that mostly end in the middle of one."""
    return (
        len(column) >= _FEWEST_COLUMN_LINES
        and sum(map(_is_long, column)) > 0.6 * len(column)
        and sum(not ends_sentence(a.text) and not b.text[0].isupper() for a, b in pairwise(column))
        > 0.4 * len(column)
        and any(ends_sentence(word) for line in column for word in line.text.split())
    )


def _is_long(line: Line) -> bool:
    """A row of dots is wide, but has few characters."""
    return min(line.width / line.size, len(line.text)) >= _SHORTEST_PROSE


def _blocks(lines: Sequence[Line]) -> list[Block]:
    blocks: list[Block] = []
    current: Block = []
    for line in lines:
        if not (current and _follows(current[-1], line)):
            # The paragraph may go on after something else was drawn, such as a sidebar.
            current = next((block for block in blocks[-3:] if _goes_on(block[-1], line)), [])
            if not current:
                blocks.append(current)
        current.append(line)
    return blocks


def _follows(above: Line, line: Line) -> bool:
    reach = _BLOCK_GAP * min(above.size, line.size)
    near = above.beside(line) or above.top - reach < line.top < above.bottom + reach
    return near and line.left < above.right + reach and above.left < line.right + reach


def _goes_on(above: Line, line: Line) -> bool:
    return (
        above.top < line.top < above.bottom + line.size
        and abs(above.left - line.left) < 2 * line.size
        and _is_long(above)
        and not above.gaps
        and not line.gaps
    )


def _sorted(blocks: list[Block], right_to_left: bool) -> list[Block]:
    """Each block comes after those above it, and after a like column on its near side."""
    edges = np.array([_edges(block) for block in blocks])
    left, top, right, bottom = edges.T[:, :, None]  # each [blocks, 1], so that [a, b] compares a with b
    above = (bottom <= top.T + _SLACK_POINTS) & (top < top.T) & (left < right.T) & (right > left.T)
    prose = np.array([[is_prose(block)] for block in blocks])
    alike = prose & prose.T & (right - left > _LIKE_WIDTH * (right - left).T)
    beside = alike & alike.T & (right <= left.T) & (top < bottom.T) & (bottom > top.T)
    before = above | (beside.T if right_to_left else beside)

    ordered: list[Block] = []
    seen: set[int] = set()

    def visit(n: int) -> None:
        if n not in seen:
            seen.add(n)
            for earlier in np.flatnonzero(before[:, n]).tolist():
                visit(earlier)
            ordered.append(blocks[n])

    for n in range(len(blocks)):
        visit(n)
    return ordered


def _edges(block: Block) -> tuple[float, float, float, float]:
    return (
        min(line.left for line in block),
        min(line.top for line in block),
        max(line.right for line in block),
        max(line.bottom for line in block),
    )
