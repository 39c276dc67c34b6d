"""Where a page's characters are drawn: packed for storage, and turned into a span's highlight."""

import zlib
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

Boxes = NDArray[np.float32]
"""[characters, 4]: left, top, right, bottom, with y growing downwards. NaN for what is not drawn."""

_STEPS = 8192
_UNDRAWN = 0


class Rectangle(NamedTuple):
    """In fractions of the page as it is displayed, from its top left corner."""

    x: float
    y: float
    width: float
    height: float


def turned(boxes: Boxes, width: float, height: float, quarter_turns: int) -> Boxes:
    """The same boxes after their page, of the given size, is turned clockwise."""
    for _ in range(quarter_turns % 4):
        left, top, right, bottom = boxes.T
        boxes = np.stack([height - bottom, left, height - top, right], axis=1)
        width, height = height, width
    return boxes


def pack(boxes: Boxes, lines: NDArray[np.integer]) -> bytes:
    """`boxes` are in fractions of the displayed page, and `lines` numbers each one's printed line."""
    drawn = ~np.isnan(boxes[:, 0])
    steps = np.rint(np.nan_to_num(boxes).clip(0, 1) * _STEPS)
    columns = np.vstack([steps.T, np.where(drawn, lines % _STEPS + 1, _UNDRAWN)]).astype("<i2")
    for row in columns[:4]:  # Repeating the last box for a space keeps the differences small.
        row[:] = row[np.maximum.accumulate(np.arange(len(row)) * drawn)]
    return zlib.compress(np.diff(columns, prepend=0).astype("<i2").tobytes(), level=1)


def highlight(packed: bytes, start: int, end: int) -> list[Rectangle]:
    """One rectangle for each printed line that the characters from `start` to `end` lie on."""
    span = _unpacked(packed)[:, start:end]
    span = span[:, span[4] != _UNDRAWN]
    rectangles = []
    for line in np.split(span[:4] / _STEPS, np.flatnonzero(np.diff(span[4])) + 1, axis=1):
        if line.size:
            (left, top), (right, bottom) = line[:2].min(axis=1), line[2:].max(axis=1)
            rectangles.append(
                Rectangle(*(round(float(n), 4) for n in (left, top, right - left, bottom - top)))
            )
    return [rectangle for rectangle in rectangles if rectangle.width and rectangle.height]


def line_starts(packed: bytes) -> list[int]:
    """The offset at which each printed line starts, unless it is the first or stands beside the last."""
    columns = _unpacked(packed)
    drawn = np.flatnonzero(columns[4] != _UNDRAWN)
    _, tops, _, bottoms, lines = columns[:, drawn]
    beside = (tops[1:] < (middles := (tops + bottoms)[:-1] / 2)) & (middles < bottoms[1:])
    return [int(offset) for offset in drawn[1:][(np.diff(lines) != 0) & ~beside]]


def _unpacked(packed: bytes) -> NDArray[np.int64]:
    """[5, characters]: each one's box in steps, and its line."""
    columns = np.frombuffer(zlib.decompress(packed), dtype="<i2").reshape(5, -1)
    return columns.cumsum(axis=1, dtype=np.int64)
