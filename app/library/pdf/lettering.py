"""How a page's words are set and tagged, which is looked up by where they are drawn."""

import re
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from app.library.boxes import Boxes, turned
from app.library.pdf.cells import spaces_in
from app.library.pdf.glyphs import STYLE, Glyphs
from app.library.pdf.lines import Line
from app.library.pdf.unseen import holds, within

_WORD = re.compile(r"[^\w\s]*+(?P<first>\w)\S*|\S+")
# How many spaces a page must draw, for each that it leaves out within a run, and between runs.
_DRAWN_PER_SUPPLIED, _DRAWN_PER_SEAM = 10, 0.25


class Face(NamedTuple):
    font: int
    size: float
    bold: bool
    lightness: float


class Word(NamedTuple):
    start: int
    end: int
    face: Face | None
    """None for what the text layer does not hold, such as OCR's words."""
    content: int | None
    """The number by which the page's tags refer to it."""


@dataclass(frozen=True)
class Lettering:
    boxes: Boxes
    """Of each run of characters that are set alike on one line."""
    styles: NDArray[Any]
    seams: Boxes
    """Of the characters that a tab or a cell's edge comes before, on a page that draws its spaces."""

    @classmethod
    def none(cls) -> "Lettering":
        no_boxes = np.zeros((0, 4), dtype=np.float32)
        return cls(no_boxes, np.zeros(0, dtype=STYLE), no_boxes)

    @classmethod
    def of(cls, glyphs: Glyphs, size: tuple[float, float], quarter_turns: int) -> "Lettering":
        """On the page of that size, once it is turned. What OCR laid over a scan has no type of its own."""
        shown = np.flatnonzero(glyphs.drawn & ~glyphs.styles["unpainted"])
        if not len(shown):
            return cls.none()
        boxes, origins = glyphs.boxes[shown], glyphs.styles["origin"][shown]
        starts = np.flatnonzero(np.diff(origins, axis=0, prepend=np.nan).any(axis=1))
        corners = [np.minimum.reduceat(boxes[:, :2], starts), np.maximum.reduceat(boxes[:, 2:], starts)]
        runs = turned(np.hstack(corners), *size, quarter_turns)
        seams = turned(glyphs.boxes[_seams(glyphs, shown, shown[starts])], *size, quarter_turns)
        return cls(runs, glyphs.styles[shown[starts]], seams)

    def seams_in(self, line: Line) -> list[int]:
        """The offsets of the words that start at a seam."""
        words = np.array([offset for offset, _, _ in spaces_in(line)], dtype=np.intp)
        offsets: list[int] = words[within(line.placed.boxes[words], self.seams)].tolist()
        return offsets

    def words(self, line: Line) -> list[Word]:
        found = list(_WORD.finditer(line.text))
        near = np.flatnonzero((self.boxes[:, 1] < line.bottom) & (self.boxes[:, 3] > line.top))
        if not len(near):
            return [Word(*word.span(), None, None) for word in found]
        held = holds(self.boxes[near], line.placed.boxes[[max(w.start(), w.start("first")) for w in found]])
        nearest = self.styles[near[held.argmax(axis=1)]]
        styles = nearest[["font", "size", "bold", "lightness", "content"]].tolist()
        return [
            Word(*word.span(), Face(font, round(2 * size) / 2, bold, round(lightness, 1)), content)
            if is_held
            else Word(*word.span(), None, None)
            for word, is_held, (font, size, bold, lightness, content) in zip(
                found, np.asarray(held.any(axis=1)).tolist(), styles, strict=True
            )
        ]


def _seams(glyphs: Glyphs, shown: NDArray[np.intp], run_starts: NDArray[np.intp]) -> NDArray[np.intp]:
    """The runs that follow a space which PDFium supplied, and which so has no size.

    That says nothing on a page that draws few spaces, as TeX's do and those that are drawn word by word.
    """
    spaces, supplied = glyphs.codes == ord(" "), glyphs.styles["size"] == 0
    after_supplied = shown[(spaces & supplied)[shown - 1] & glyphs.drawn[shown - 2]]
    seams: NDArray[np.intp] = np.intersect1d(after_supplied, run_starts)
    needed = max(_DRAWN_PER_SUPPLIED * (len(after_supplied) - len(seams)), _DRAWN_PER_SEAM * len(seams))
    return seams if np.count_nonzero(spaces & ~supplied) > needed else seams[:0]
