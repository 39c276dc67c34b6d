"""Find a page's figures by their captions, and keep a picture of each, and of any unreadable formula."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import compress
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
from app.library.pdf.prose import is_fixed_width
from app.library.pdf.unseen import holds, within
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
_TEXT_SIZE = 0.9
_PROSE_WIDTH = 9.0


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
    sheet.lines = [part for line in sheet.lines for part in _parted(line)]
    for caption in [line for line in sheet.lines if is_caption(line.text)]:
        head = sheet.likely_head()
        under_head = drawing.rules[:, 3] > max((line.bottom + line.size for line in head), default=0)
        graphics = np.concatenate([drawing.pictures, drawing.shapes, drawing.rules[under_head]])
        graphics = _nearest_to(caption, sheet.lines, graphics)
        prose = _prose(sheet.lines, caption.size)
        parts = _parts(caption, sheet.lines, prose, graphics, -1)
        parts = _parts(caption, sheet.lines, prose, graphics, 1) if parts is None else parts
        if parts is not None and caption in sheet.lines:
            region, kept = _union(parts), {*head, *_outside(parts, prose)}
            others = [line for line in sheet.lines + sheet.sideways if line not in kept]
            words = [line for line in others if _is_label(line, region, caption)]
            sheet.lines = [line for line in sheet.lines if line not in words]
            sheet.sideways = [line for line in sheet.sideways if line not in words]
            whole = _union(np.vstack([region, *(_bounds([line]) for line in words)]))
            figures.append(Figure(caption, pictured(whole), words))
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


def _parted(line: Line) -> list[Line]:
    """A caption that is level with another, or with the next column's text, comes in one line with it."""
    is_own = is_caption(line.text)
    for gap in line.gaps:
        if is_caption(line.text[gap:]) and (is_own or gap > _PROSE_CHARACTERS / 2):
            return [line.part(0, gap), *_parted(line.part(gap))]
    return [line]


def _nearest_to(caption: Line, lines: Sequence[Line], graphics: Boxes) -> Boxes:
    """Without those that are nearer to a caption in another column."""

    def distances(line: Line) -> Boxes:
        box = _boxes([line])[0]
        return np.asarray(
            np.maximum(graphics[:, :2] - box[2:], box[:2] - graphics[:, 2:]).clip(0).sum(axis=1)
        )

    for other in lines:
        if is_caption(other.text) and (other.right < caption.left or caption.right < other.left):
            graphics = graphics[distances(caption) <= distances(other)]
    return graphics


def _prose(lines: Sequence[Line], caption_size: float) -> list[Line]:
    """The lines of paragraphs, however narrow or short: those with a sentence, in type like the text's."""
    paragraphs: list[list[Line]] = []
    for line in lines:
        if line.size > _TEXT_SIZE * caption_size and not line.gaps and not is_fixed_width(line):
            last = paragraphs[-1][-1] if paragraphs else None
            if not (last and last.middle < line.top < last.bottom + line.size and _overlap(last, line)):
                paragraphs.append([])
            paragraphs[-1].append(line)

    def has_sentence(paragraph: list[Line]) -> bool:
        words = [word for line in paragraph for word in line.text.split()]
        is_long = any(line.width > _PROSE_WIDTH * line.size for line in paragraph)
        return is_long and any(ends_sentence(word) or word.endswith(":") for word in words)

    return [line for paragraph in filter(has_sentence, paragraphs) for line in paragraph]


def _outside(graphics: Boxes, lines: Sequence[Line]) -> list[Line]:
    """Those that are neither written on one of them, nor between two sides of a frame."""
    boxes, posts = _boxes(lines), graphics[graphics[:, 0] == graphics[:, 2]]
    framed = within(boxes, posts - (0, 0, -np.inf, 0)) & within(boxes, posts - (np.inf, 0, 0, 0))
    return list(compress(lines, ~(within(boxes, graphics) | framed)))


def _parts(
    caption: Line, lines: Sequence[Line], prose: Sequence[Line], graphics: Boxes, direction: int
) -> Boxes | None:
    """What is drawn above the caption, or below it if `direction` is 1, as far as the next prose."""

    def distances(boxes: Boxes) -> tuple[Boxes, Boxes]:
        """To their near edges, and to their far ones."""
        if direction < 0:
            return caption.top - boxes[:, 3], caption.top - boxes[:, 1]
        return boxes[:, 1] - caption.bottom, boxes[:, 3] - caption.bottom

    loose = _outside(graphics[distances(graphics)[0] > -caption.size / 2], prose)
    walls = [
        line
        for line in lines
        if line is not caption and _overlap(line, caption)
        if (len(line.text) > _PROSE_CHARACTERS and line.size > _TEXT_SIZE * caption.size and not line.gaps)
        or is_caption(line.text)
        or line in loose
    ]
    to_walls = distances(_boxes(walls))[0]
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
        region = _union(graphics[chosen])
        added = _touch(graphics, region, _BETWEEN_PARTS * caption.size) & ~chosen
        # What could be reached only around some prose is another figure.
        clear = _boxes(_outside(region[None], loose))
        reaches = np.hstack(
            [np.minimum(graphics[added, :2], region[:2]), np.maximum(graphics[added, 2:], region[2:])]
        )
        added[added] = ~holds(reaches, clear).any(axis=0)
        if not added.any():
            break
        chosen |= added
    return graphics[chosen] if (region[2:] - region[:2]).min() >= _SMALLEST_POINTS else None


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


def _overlap(one: Line, other: Line) -> bool:
    return one.left < other.right and other.left < one.right


def _boxes(lines: Sequence[Line]) -> Boxes:
    return np.array([(n.left, n.top, n.right, n.bottom) for n in lines], dtype=np.float32).reshape(-1, 4)


def _bounds(lines: Sequence[Line]) -> Boxes:
    return _union(np.concatenate([line.placed.boxes for line in lines]))


def _union(boxes: Boxes) -> Boxes:
    return np.concatenate([np.fmin.reduce(boxes[:, :2]), np.fmax.reduce(boxes[:, 2:])])
