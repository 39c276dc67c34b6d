"""The order in which the shapes of a slide are read. That of the file is only how they are stacked.

The slide is cut into bands, from the top down. Bands that share their gutters are a grid, which is read by
columns if its top cells head what is under them, and by rows if its left cells head what is beside them.
"""

import unicodedata
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise

from app.library.flowing.manuscript import Paragraph, Piece
from app.library.rows import is_row

_LINE_EMU = 200_000
# A frame is larger than its text, so neighbours often overlap by this much of theirs.
_SLACK = 0.15
_LONGEST_LABEL = 45  # characters


@dataclass(frozen=True)
class Box:
    left: float
    top: float
    right: float
    bottom: float

    @staticmethod
    def around(boxes: Iterable["Box"]) -> "Box":
        lefts, tops, rights, bottoms = zip(*((b.left, b.top, b.right, b.bottom) for b in boxes), strict=True)
        return Box(min(lefts), min(tops), max(rights), max(bottoms))


@dataclass(frozen=True)
class Block:
    """What a shape says, and where."""

    pieces: list[Piece]
    box: Box
    emphasis: tuple[float, bool] | None = None
    """The size of its first words, and whether they are bold. None for a picture, a table or a chart."""
    place: int = 0
    """In the file."""

    @cached_property
    def text(self) -> str:
        return "\n".join(piece.text for piece in self.pieces if isinstance(piece, Paragraph))

    @property
    def is_label(self) -> bool:
        return self.emphasis is not None and len(self.pieces) == 1 and len(self.text) <= _LONGEST_LABEL


Band = list[Block]


def in_reading_order(blocks: Sequence[Block]) -> list[Block]:
    """`blocks` are in the file's order. Arabic and Hebrew are read from the right."""
    directions = [unicodedata.bidirectional(c) for block in blocks if block.emphasis for c in block.text]
    is_mirrored = directions.count("R") + directions.count("AL") > directions.count("L")
    placed = [
        replace(block, place=n, box=_mirrored(block.box) if is_mirrored else block.box)
        for n, block in enumerate(blocks)
    ]
    return [blocks[block.place] for block in _ordered(placed)]


def joined(blocks: Iterable[Block]) -> list[Piece]:
    """With an empty line between two tables, which would else be read as one."""
    pieces: list[Piece] = []
    for block in blocks:
        ends = [*pieces[-1:], *block.pieces[:1]]
        if sum(isinstance(end, Paragraph) and is_row(end.text) for end in ends) == 2:
            pieces.append(Paragraph(""))
        pieces += block.pieces
    return pieces


def _ordered(blocks: list[Block]) -> list[Block]:
    if len(blocks) < 2:
        return blocks
    if len(bands := _bands(blocks)) > 1:
        parts = [part for grid in _grids(bands) for part in _parts(grid)]
    elif len(parts := _columns(blocks)) == 1:  # They overlap, as a picture and its labels do.
        first = min(blocks, key=lambda block: (round(block.box.top / _LINE_EMU), block.box.left))
        parts = [[first], [block for block in blocks if block is not first]]
    return [block for part in parts for block in _ordered(part)]


def _grids(bands: list[Band]) -> list[list[Band]]:
    grids = [[bands[0]]]
    for band in bands[1:]:
        above = _all(grids[-1])
        own, joint = len(_columns(above)), len(_columns(above + band))
        # One column may start higher than the others. What is centred over them belongs to none.
        starts_a_column = len(_columns(band)) > 1 and any(
            abs(block.box.left - above[0].box.left) < _LINE_EMU for block in band
        )
        if joint >= max(own, 2) and (own > 1 or starts_a_column):
            grids[-1].append(band)
        else:
            grids.append([band])
    return grids


def _parts(grid: list[Band]) -> list[list[Block]]:
    """Its rows, its columns, or its cards: the columns of each row of headings."""
    if len(grid) == 1:
        return grid
    columns = _columns(_all(grid))
    column_of = {block.place: n for n, column in enumerate(columns) for block in column}
    rows = [{column_of[block.place]: block for block in band[::-1]} for band in grid]

    def heads_next(n: int) -> bool:
        pairs = [(block, rows[n + 1][x]) for x, block in rows[n].items() if x in rows[n + 1]]
        return 2 * sum(_heads(*pair) for pair in pairs) > len(pairs)

    def is_like_first(n: int) -> bool:
        return {block.emphasis for block in rows[n].values()} == {b.emphasis for b in rows[0].values()}

    records = sum(_is_record([row[x] for x in sorted(row)]) for row in rows)
    if records > max(1, len(rows) / 2) or _is_ruled(grid, columns):
        return grid
    if heads_next(0):
        starts = [0, *(n for n in range(2, len(grid) - 1) if is_like_first(n) and heads_next(n)), len(grid)]
        return [card for start, end in pairwise(starts) for card in _columns(_all(grid[start:end]))]
    return columns if _was_made_by_columns(grid, columns) else grid


def _heads(first: Block, second: Block) -> bool:
    """As a heading does its text, a term its meaning, and a picture its caption."""
    if first.emphasis is None or second.emphasis is None:
        return second.emphasis is not None or first.is_label
    stands_out = first.emphasis > second.emphasis or len(second.text) > 2 * len(first.text) + 10
    return first.is_label and (stands_out or len(second.pieces) > 1)


def _is_record(row: list[Block]) -> bool:
    is_illustrated = len({block.emphasis is None for block in row}) > 1
    return len(row) > 1 and (is_illustrated or _heads(row[0], row[1]))


def _is_ruled(grid: list[Band], columns: list[list[Block]]) -> bool:
    """Whether it is a table made of boxes, which touch each other."""
    return len(grid) > 2 and max(_gaps(columns, grid)) < _LINE_EMU / 4


def _was_made_by_columns(grid: list[Band], columns: list[list[Block]]) -> bool:
    """Where the cells are alike, the order of their making tells, and else which are closer."""

    def steps_within(parts: list[list[Block]]) -> int:
        return sum(b - a == 1 for part in parts for a, b in pairwise(sorted(block.place for block in part)))

    across, down = _gaps(columns, grid)
    return (steps_within(columns), across > 2 * down) > (steps_within(grid), False)


def _gaps(columns: list[list[Block]], bands: list[Band]) -> tuple[float, float]:
    """The widest between columns, and between bands."""
    beside, under = ([Box.around(b.box for b in part) for part in parts] for parts in (columns, bands))
    return (
        max(second.left - first.right for first, second in pairwise(beside)),
        max(second.top - first.bottom for first, second in pairwise(under)),
    )


def _bands(blocks: list[Block]) -> list[Band]:
    return _cut(blocks, lambda box: (box.top, box.bottom), most_slack=_LINE_EMU)


def _columns(blocks: list[Block]) -> list[list[Block]]:
    return _cut(blocks, lambda box: (box.left, box.right), most_slack=3 * _LINE_EMU)


def _cut(
    blocks: list[Block], extent: Callable[[Box], tuple[float, float]], most_slack: float
) -> list[list[Block]]:
    """Wherever a straight line passes between them."""

    def core(block: Block) -> tuple[float, float]:
        start, end = extent(block.box)
        slack = min(most_slack, _SLACK * (end - start))
        return start + slack, end - slack

    parts: list[list[Block]] = []
    reach = float("-inf")
    for block in sorted(blocks, key=core):
        start, end = core(block)
        if start > reach:
            parts.append([])
        parts[-1].append(block)
        reach = max(reach, end)
    return parts


def _all(bands: list[Band]) -> list[Block]:
    return [block for band in bands for block in band]


def _mirrored(box: Box) -> Box:
    return Box(-box.right, box.top, -box.left, box.bottom)
