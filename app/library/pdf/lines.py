"""Cut a page's characters into printed lines, on the page turned so that its text is upright."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from enum import Enum, auto
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from app.library.boxes import Boxes, turned
from app.library.pdf.mending import tidy
from app.library.pdf.placed import Placed

RIGHT_TO_LEFT = re.compile("[\u0590-\u08ff]")

_LINE = re.compile(r"[^ \n](?:[^\n]*[^ \n])?")
_SPACES = re.compile(" {2,}")
# In heights of the line's characters.
_WIDE_GAP = 0.9
_DROP_CAP = 1.9
_OTHER_ROW = 0.45
_UNDER_A_HEAD = 0.9
_PITCH_TOLERANCE = 0.04
_HEAD_MARGIN = 0.12
"""Of the page's height."""
_MOST_PARTS_OF_A_HEAD = 3


class Role(Enum):
    """All but `TEXT` are parts of a table, which are never joined, cut or taken for a running head."""

    TEXT = auto()
    TITLE = auto()
    HEADER = auto()
    ROW = auto()


@dataclass(slots=True, eq=False)
class Line:
    placed: Placed
    left: float
    top: float
    right: float
    bottom: float
    """Like `top`, that of its ordinary characters: a bracket or a drop cap may reach further."""
    size: float
    """The height of its ordinary characters, which is about the font's size."""
    pitch: float | None
    """The width of its characters, if they all have the same."""
    gaps: list[int]
    """The offsets of the characters that come after more white than a space."""
    role: Role = Role.TEXT

    @classmethod
    def of(cls, placed: Placed) -> "Line":
        """`placed` starts and ends with a character that is drawn."""
        (drawn,) = (placed.boxes[:, 0] == placed.boxes[:, 0]).nonzero()
        left, top, right, bottom = placed.boxes.take(drawn, axis=0).T
        # A book has very many lines, so all that needs sorting is sorted in one call.
        measures = np.array([right - left, bottom - top, bottom, left, right])
        measures.sort()
        widths, (pitch, height, base, _, _) = measures[0], measures[:, len(drawn) // 2].tolist()
        size = max(1.0, height)
        even = widths[-1 - len(drawn) // 10] - widths[len(drawn) // 10] < _PITCH_TOLERANCE * pitch
        apart = np.maximum(left[1:] - right[:-1], left[:-1] - right[1:]) > _WIDE_GAP * size
        edges = measures.item(3, 0), base - size, measures.item(4, -1), base
        return cls(placed, *edges, size, pitch if even else None, drawn[1:][apart].tolist())

    @property
    def text(self) -> str:
        return self.placed.text

    @property
    def width(self) -> float:
        return self.right - self.left

    @property
    def middle(self) -> float:
        return (self.top + self.bottom) / 2

    def respell(self, pattern: re.Pattern[str], replace: Callable[[re.Match[str]], str]) -> None:
        if (placed := self.placed.sub(pattern, replace)) is not self.placed:
            self.placed, self.gaps = placed, self.gaps and Line.of(placed).gaps

    def cut_at(self, x: float) -> list["Line"] | None:
        """Its parts on each side of `x`. None if it runs across."""
        if not self.left < x < self.right:
            return [self]
        for gap in self.gaps:
            sides = self.placed.boxes[:gap], self.placed.boxes[gap:]
            if not any(np.fmin.reduce(side[:, 0]) < x < np.fmax.reduce(side[:, 2]) for side in sides):
                return [self.part(0, gap), self.part(gap)]
        return None

    def part(self, start: int, end: int | None = None) -> "Line":
        piece = self.placed[start:end]
        return Line.of(piece[: len(piece.text.rstrip())])

    def beside(self, other: "Line") -> bool:
        """Whether the two are on one row."""
        shared = min(self.bottom, other.bottom) - max(self.top, other.top)
        return shared > min(self.bottom - self.top, other.bottom - other.top) / 2


@dataclass(slots=True)
class Sheet:
    width: float
    height: float
    turns: int
    """The clockwise quarter turns from this sheet to the page as it is displayed."""
    lines: list[Line]
    sideways: list[Line]
    """Text that runs another way than the rest, such as a head up the margin or a graph's axis."""

    @classmethod
    def of(cls, page: Placed, width: float, height: float) -> "Sheet":
        """`page` and its size are as displayed. Lines that the crop hides altogether are left out."""
        page = _located(tidy(page).sub(_SPACES, " "))
        spans = [line.span() for line in _LINE.finditer(page.text)]
        directions = _directions(page, spans)
        turns = int(directions.sum(axis=0).argmax()) if spans else 0
        page = Placed(page.text, turned(page.boxes, width, height, -turns))
        sheet = cls(height, width, turns, [], []) if turns % 2 else cls(width, height, turns, [], [])
        for (start, end), votes in zip(spans, directions.tolist(), strict=True):
            line = Line.of(page[start:end])
            if line.right < 0 or line.bottom < 0 or line.left > sheet.width or line.top > sheet.height:
                continue
            if votes[(turns + 1) % 4] + votes[(turns - 1) % 4] > 2 * votes[turns] + 1:
                sheet.sideways.append(line)
            else:
                sheet.lines += _unstacked(line)
        return sheet

    def likely_head(self) -> list[Line]:
        """The top row, if it looks like a running head. Only the other pages can prove that it is one."""
        first = min(self.lines, key=lambda line: line.top, default=None)
        if first is None or first.top > _HEAD_MARGIN * self.height:
            return []
        row = [line for line in self.lines if line.beside(first)]
        words = [word for line in row for word in line.text.split()]
        is_sparse = len(row) + sum(len(line.gaps) for line in row) <= _MOST_PARTS_OF_A_HEAD
        is_numbered = words[0].isdecimal() != words[-1].isdecimal() or len(words) == 1
        is_apart = all(
            line.top > first.bottom + _UNDER_A_HEAD * first.size for line in self.lines if line not in row
        )
        return row if is_sparse and is_numbered and is_apart else []

    def as_displayed(self, boxes: Boxes) -> Boxes:
        """In fractions of the page."""
        size = np.array([self.width, self.height] * 2, dtype=np.float32)
        return turned(boxes / size, 1, 1, self.turns)


def body_size(lines: Sequence[Line]) -> float:
    """The size that most characters have."""
    sizes = np.repeat([line.size for line in lines], [len(line.text) for line in lines])
    return float(np.median(sizes)) if lines else 1.0


def _located(page: Placed) -> Placed:
    """White space is nowhere, and everything else is somewhere."""
    codes = np.frombuffer(page.text.encode("utf-32-le"), dtype="<u4")
    boxes = np.nan_to_num(page.boxes, posinf=0, neginf=0)
    boxes[codes <= ord(" ")] = np.nan
    return Placed(page.text, boxes)


def _directions(page: Placed, spans: Sequence[tuple[int, int]]) -> NDArray[np.intp]:
    """[lines, 4]: how many steps between characters go right, down, left and up.

    Vertical Japanese thus counts as turned, which puts its lines in their order too.
    """
    if not spans:
        return np.zeros((0, 4), dtype=np.intp)
    centres = (page.boxes[:, :2] + page.boxes[:, 2:]) / 2
    across, down = np.diff(centres, axis=0, append=np.nan).T
    backwards = [letter.start() for letter in RIGHT_TO_LEFT.finditer(page.text)]
    across[backwards] *= -1
    down[backwards] *= -1
    steps = np.stack(
        [across > abs(down), down > abs(across), -across > abs(down), -down > abs(across)], axis=1
    )
    return np.add.reduceat(steps, [start for start, _ in spans], dtype=np.intp)


def _unstacked(line: Line) -> list[Line]:
    """PDFium takes a drop cap, and often what is drawn next a little lower, for part of the line."""
    _, top, _, bottom = line.placed.boxes.T
    (tall,) = (bottom - top >= _DROP_CAP * line.size).nonzero()
    drop_caps = [n for n in tall.tolist() if line.text[n].isupper()]
    starts = {n + side for n in drop_caps for side in (0, 1)}
    for gap in line.gaps:
        before = gap - 1 - (line.text[gap - 1] == " ")
        if min(abs(top[gap] - top[before]), abs(bottom[gap] - bottom[before])) > _OTHER_ROW * line.size:
            starts.add(gap)
    if not starts:
        return [line]
    cuts = {0, len(line.text), *(start + line.text.startswith(" ", start) for start in starts)}
    return [line.part(start, end) for start, end in pairwise(sorted(cuts))]


def run_right_to_left(lines: Sequence[Line]) -> bool:
    """Whether most of them do."""
    return sum(bool(RIGHT_TO_LEFT.search(line.text)) for line in lines) > len(lines) / 2
