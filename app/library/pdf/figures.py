"""Find a page's figures by their captions, and keep a picture of each, and of any unreadable formula."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pypdfium2 as pdfium

from app.library.boxes import Boxes
from app.library.listings import is_caption
from app.library.marks import Mark
from app.library.notation import IN_THE_FIGURE, UNREADABLE_FORMULA
from app.library.pdf.drawing import Drawing
from app.library.pdf.layer import render
from app.library.pdf.lines import Line, Role, Sheet
from app.library.pdf.placed import Placed
from app.library.reading.pictures import save_picture
from app.library.text import ends_sentence

_DPI = 130
_PAD_POINTS = 4
_SMALLEST_POINTS = 12
_PROSE_CHARACTERS = 45
_MOST_GROWTH = 30
# In heights of the caption's characters.
_FROM_CAPTION = 6.0
_BETWEEN_PARTS = 2.5


@dataclass(frozen=True)
class Figure:
    line: Line
    """The caption's first, or the one that has the formula."""
    picture: str
    words: Sequence[Line] = ()


def take_figures(page: pdfium.PdfPage, sheet: Sheet, drawing: Drawing, workspace: Path) -> list[Figure]:
    """The words in each are taken out of the sheet. `drawing` is turned as the sheet is."""

    def pictured(region: Boxes) -> str:
        padded = region + np.array([-1, -1, 1, 1]) * _PAD_POINTS
        box = sheet.as_displayed(padded[None].astype(np.float32))[0].clip(0, 1) * (page.get_size() * 2)
        return save_picture(render(page, _DPI, colour=True, region=box), workspace)

    figures = [
        Figure(line, pictured(_bounds([line]))) for line in sheet.lines if UNREADABLE_FORMULA in line.text
    ]
    for caption in [line for line in sheet.lines if is_caption(line.text)]:
        head = sheet.likely_head()
        under_head = drawing.rules[:, 3] > max((line.bottom + line.size for line in head), default=0)
        graphics = np.concatenate([drawing.pictures, drawing.shapes, drawing.rules[under_head]])
        region = _region(caption, sheet.lines, graphics, -1)
        region = _region(caption, sheet.lines, graphics, 1) if region is None else region
        if region is not None and caption in sheet.lines:
            others = [line for line in sheet.lines + sheet.sideways if line not in head]
            words = [line for line in others if _is_label(line, region, caption)]
            sheet.lines = [line for line in sheet.lines if line not in words]
            sheet.sideways = [line for line in sheet.sideways if line not in words]
            figures.append(
                Figure(
                    caption, pictured(_union(np.vstack([region, *map(_bounds, ([w] for w in words))]))), words
                )
            )
    return figures


def with_figures(page: Placed, figures: Sequence[Figure]) -> tuple[Placed, list[Mark], list[tuple[int, int]]]:
    """The words in each follow its caption. Also returns where each lot was put in, and how long it is."""
    marks, insertions, done = [], [], 0
    found = [(_offset(figure.line, page), figure) for figure in figures]
    shift = 0
    for start, figure in sorted(found, key=lambda each: each[0]):
        start += shift
        if UNREADABLE_FORMULA in figure.line.text:
            start = max(start, page.text.find(UNREADABLE_FORMULA, start))
            end = start + len(UNREADABLE_FORMULA)
        else:
            end = (page.text + "\n").index("\n", max(start, done))
            if figure.words:
                words = Placed.spaced([line.placed for line in figure.words], "; ")
                added = Placed.joined([Placed.nowhere(f" {IN_THE_FIGURE}"), words, Placed.nowhere("]")])
                page = Placed.joined([page[:end], added, page[end:]])
                insertions.append((end, len(added.text)))
                end, shift = end + len(added.text), shift + len(added.text)
            done = end
        marks.append(Mark(kind="picture", start=start, end=end, picture=figure.picture))
    return page, marks, insertions


def _offset(line: Line, page: Placed) -> int:
    """Of the line's first character, which is known by its box."""
    return int((page.boxes == line.placed.boxes[0]).all(axis=1).argmax())


def _region(caption: Line, lines: Sequence[Line], graphics: Boxes, direction: int) -> Boxes | None:
    """What is drawn above the caption, or below it if `direction` is 1, as far as the next prose."""

    def distances(boxes: Boxes) -> tuple[Boxes, Boxes]:
        """To their near edges, and to their far ones."""
        if direction < 0:
            return caption.top - boxes[:, 3], caption.top - boxes[:, 1]
        return boxes[:, 1] - caption.bottom, boxes[:, 3] - caption.bottom

    walls = [
        (line.left, line.top, line.right, line.bottom)
        for line in lines
        if line is not caption and line.left < caption.right and caption.left < line.right
        if (len(line.text) > _PROSE_CHARACTERS and line.size > 0.9 * caption.size and not line.gaps)
        or is_caption(line.text)
    ]
    to_walls = distances(np.array(walls, dtype=np.float32).reshape(-1, 4))[0]
    # Under the first line of a caption there may be more of it.
    to_walls = to_walls[to_walls > (caption.size * 3 if direction > 0 else 0)]
    near, far = distances(graphics)
    free = (near > -caption.size / 2) & (near < to_walls.min(initial=np.inf))
    free &= (far < to_walls.min(initial=np.inf) + caption.size) | (far - near > _FROM_CAPTION * caption.size)
    graphics, near = graphics[free], near[free]
    reach = _FROM_CAPTION * caption.size
    chosen = (
        (near < reach) & (graphics[:, 0] < caption.right + reach) & (graphics[:, 2] > caption.left - reach)
    )
    if not chosen.any():
        return None
    for _ in range(_MOST_GROWTH):
        grown = _touch(graphics, _union(graphics[chosen]), _BETWEEN_PARTS * caption.size)
        if (grown == chosen).all():
            break
        chosen = grown
    region = _union(graphics[chosen])
    return region if (region[2:] - region[:2]).min() >= _SMALLEST_POINTS else None


def _is_label(line: Line, region: Boxes, caption: Line) -> bool:
    """Within the figure, or beside it as the numbers on an axis are."""
    if line.role is not Role.TEXT or is_caption(line.text):
        return False
    box = _bounds([line])
    if (box[:2] >= region[:2] - _PAD_POINTS).all() and (box[2:] <= region[2:] + _PAD_POINTS).all():
        return True
    is_text = (
        ends_sentence(line.text)
        or line.text.endswith(":")
        or (len(line.text) > _PROSE_CHARACTERS and not line.gaps)
    )
    on_its_side = (line.middle < caption.top) == (region[1] < caption.top)
    is_smaller = min(box[2:] - box[:2]) < caption.size * 1.05 or line.size < 0.95 * caption.size
    return (
        on_its_side
        and is_smaller
        and not is_text
        and bool(_touch(box[None], region, _BETWEEN_PARTS * caption.size)[0])
    )


def _touch(boxes: Boxes, region: Boxes, reach: float) -> np.ndarray[tuple[int], np.dtype[np.bool_]]:
    return np.asarray(
        (boxes[:, :2] < region[2:] + reach).all(axis=1) & (boxes[:, 2:] > region[:2] - reach).all(axis=1)
    )


def _bounds(lines: Sequence[Line]) -> Boxes:
    return _union(np.concatenate([line.placed.boxes for line in lines]))


def _union(boxes: Boxes) -> Boxes:
    return np.concatenate([np.fmin.reduce(boxes[:, :2]), np.fmax.reduce(boxes[:, 2:])])
