"""A table within another's cell: which rules are its own, since they may touch, and how it is written."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

import numpy as np

from app.library.boxes import Boxes
from app.library.pdf.cells import Cell, Table
from app.library.pdf.drawing import Drawing
from app.library.pdf.placed import Placed
from app.library.pdf.prose import run_on
from app.library.rows import EMPTY

# In points. Cells may each have their own border, a little apart.
_SAME_LINE, _JOINED, _PADDING = 0.9, 3.0, 10.0
_MOST_POSTS = 200
_SIDES = np.array([[0, 1, 2, 1], [0, 3, 2, 3], [0, 1, 0, 3], [2, 1, 2, 3]])
"""Picks a box's top, bottom, left and right side, each as a rule."""


def fold_into(cell: Cell, inner: Table) -> None:
    """Its lines in the cell become one, as in every format: "Sown, May; Picked, August"."""
    rows = [[run_on(own) if own else Placed.nowhere(EMPTY) for own in row] for row in inner.grid]
    first, written = inner.sources[0], Placed.spaced([Placed.spaced(row, ", ") for row in rows], "; ")
    cell[cell.index(first)] = replace(first, placed=written, gaps=[])
    cell[:] = [line for line in cell if line not in inner.sources]


def inner_frames(drawing: Drawing) -> list[Boxes]:
    """A frame stands between longer uprights, and the rules that cross it stop at its sides."""
    posts = _joined(drawing.down[:, [1, 0, 3, 2]])[:, [1, 0, 3, 2]]
    if len(posts) > _MOST_POSTS:
        return []
    x, top, _, bottom = posts.T[:, :, None]  # each [posts, 1], so that [a, b] compares a with b
    alike = (abs(top - top.T) < _JOINED) & (abs(bottom - bottom.T) < _JOINED)
    outdone = (top + _SAME_LINE > top.T) & (bottom - _SAME_LINE < bottom.T) & ~alike
    enclosed = (outdone & (x > x.T)).any(axis=1) & (outdone & (x < x.T)).any(axis=1)
    # One that is a cell's padding from the left wall may overflow as far as the right.
    padded = (outdone & (x - _JOINED > x.T) & (x - _PADDING < x.T)).any(axis=1)
    pairs = np.argwhere((alike | (outdone & padded[:, None])) & (x < x.T - _JOINED) & enclosed[:, None])
    bars = _joined(drawing.across) if len(pairs) else posts[:0]
    frames = []
    for first, last in pairs.tolist():
        (left, start, _, end), right = posts[first].tolist(), posts[last, 0]
        met = bars[(start + _JOINED < bars[:, 1]) & (bars[:, 1] < end - _JOINED)]
        met = met[(met[:, 0] < right) & (met[:, 2] > left)]
        overhangs = np.stack([left - met[:, 0], met[:, 2] - right], axis=1)
        passes, spans = overhangs.max(axis=1) > 2 * _SAME_LINE, overhangs.min(axis=1) > -_JOINED
        if padded[first] or (enclosed[last] and not passes.any()):
            # The tables in two cells of a column may meet at the rule between those.
            for upper, lower in pairwise([start, *sorted(met[passes, 1]), end]):
                if (spans & (upper < met[:, 1]) & (met[:, 1] < lower)).any():
                    frames.append(np.array([left, upper, right, lower], dtype=np.float32))
    return [frame for frame in frames if _in(np.array(frames), frame, 0).sum() == 1]


def parted(drawing: Drawing, frames: Sequence[Boxes]) -> tuple[Drawing, list[Drawing]]:
    """The rules outside the frames, and those of each one's table."""
    rules, outer, inner = drawing.rules, drawing.rules, []
    for frame in frames:
        own = rules[_in(rules, frame, _SAME_LINE)]
        sides = frame[_SIDES]
        inner.append(replace(drawing, rules=np.vstack([own, sides])))
        outer = outer[~_in(outer, frame, _SAME_LINE)]
    return replace(drawing, rules=outer), inner


def _in(boxes: Boxes, frame: Boxes, slack: float) -> np.ndarray[tuple[int], np.dtype[np.bool_]]:
    return np.asarray(((boxes[:, :2] >= frame[:2] - slack) & (boxes[:, 2:] <= frame[2:] + slack)).all(axis=1))


def _joined(bars: Boxes) -> Boxes:
    """Rules across the page, with those that go on from each other made one."""
    bars = bars[bars[:, 1].argsort()]
    levels = np.cumsum(np.diff(bars[:, 1], prepend=0) > _SAME_LINE)
    joined: list[list[float]] = []
    last = None
    for level, bar in sorted(zip(levels.tolist(), bars.tolist(), strict=True)):
        if level == last and bar[0] < joined[-1][2] + _JOINED:
            joined[-1][2] = max(joined[-1][2], bar[2])
        else:
            joined.append(bar)
        last = level
    return np.array(joined, dtype=np.float32).reshape(-1, 4)
