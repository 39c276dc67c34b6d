"""Leave out what a text layer holds and a reader does not read: hidden text, shadows and watermarks."""

import re
from collections import Counter
from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

from app.library.boxes import Boxes
from app.library.pdf.drawing import Drawing
from app.library.pdf.glyphs import Glyphs, Mask

Shades = NDArray[np.uint8]
"""[rows, columns]: a picture of the page in greys."""

_WORD = re.compile(r"[^ \r\n]+")
_SMALLEST_POINTS = 1.5
_APART = 2.5  # sizes of the font
_WHITE, _FAINT = 0.93, 0.55
_LEAST_CONTRAST = 12  # of 255
_MOST_COVERS = 400
_SLANT_TURNS = 0.1
_STAMP_POINTS = 28
_FEWEST_TILES = 3
_LONGEST_STAMP_WORDS = 12
# How far a second copy may lie from the first, in widths and in heights of the character.
_SHADOW_ACROSS, _SHADOW_DOWN = 0.5, 0.2
_NEIGHBOURS = 8
_WORD_GAP = 0.15  # sizes of the font


def visible(
    glyphs: Glyphs, drawing: Drawing, size: tuple[float, float], look: Callable[[], Shades]
) -> Glyphs:
    """`look` renders the page, which is slow, and is needed only if some text is in doubt."""
    for find in (lambda left: _hidden(left, drawing, size, look), _watermarks):
        if (unwanted := find(glyphs) & glyphs.drawn).any():
            glyphs = _without(glyphs, unwanted)
    if (copies := _shadows(glyphs)).any():
        glyphs = _without(glyphs, copies, respace=True)
    return glyphs


def _hidden(glyphs: Glyphs, drawing: Drawing, size: tuple[float, float], look: Callable[[], Shades]) -> Mask:
    """Unpainted text over a picture is what OCR once read there. So is a whole page of it over any ink."""
    boxes, styles, drawn = glyphs.boxes, glyphs.styles, glyphs.drawn
    hidden = _off_the_page(glyphs, size)
    hidden |= (styles["size"] > 0) & (styles["size"] < _SMALLEST_POINTS)
    unpainted = styles["unpainted"]
    if unpainted.any() and not (unpainted[drawn].all() and len(drawing.shapes)):
        hidden |= unpainted & ~within(boxes, drawing.pictures)

    covers = np.concatenate([drawing.pictures, drawing.shapes[:_MOST_COVERS]])
    doubtful = (styles["lightness"] > _WHITE) | styles["layered"] | within(boxes, covers)
    doubtful &= drawn & ~hidden & ~unpainted
    if doubtful.any():
        shades = look()
        pixels = np.rint(boxes * (shades.shape[1] / size[0])).clip(0).astype(np.intp)
        for start, end in (word.span() for word in _WORD.finditer(glyphs.text)):
            if doubtful[start:end].all():
                (left, top), (right, bottom) = pixels[start:end, :2].min(0), pixels[start:end, 2:].max(0)
                # The edges of its box may touch the lines above and below.
                margin = (bottom - top) // 8
                patch = shades[top + margin : bottom - margin, left:right]
                is_word = any(map(str.isalnum, glyphs.text[start:end]))
                hidden[start:end] = is_word and patch.size > 0 and np.ptp(patch) < _LEAST_CONTRAST
    return hidden


def _off_the_page(glyphs: Glyphs, size: tuple[float, float]) -> Mask:
    """A line that starts on the page and runs over its edge is kept whole."""
    left, top, right, bottom = glyphs.boxes.T
    outside: Mask = ((right < 0) | (bottom < 0) | (left > size[0]) | (top > size[1])) & glyphs.drawn
    if outside.any():
        drawn = np.flatnonzero(glyphs.drawn)
        steps = abs(np.diff(glyphs.boxes[drawn, :2], axis=0)).max(axis=1)
        runs = np.append(0, np.cumsum(steps > _APART * glyphs.styles["size"][drawn[1:]]))
        outside[drawn] = ~np.isin(runs, runs[~outside[drawn]])
    return outside


def _watermarks(glyphs: Glyphs) -> Mask:
    """Faint or slanted words that are tiled, or large ones that are both. There must be other text too."""
    styles, drawn = glyphs.styles, glyphs.drawn
    slanted = drawn & (abs(styles["turns"] - np.rint(styles["turns"])) > _SLANT_TURNS)
    faint = drawn & (styles["lightness"] > _FAINT) & (styles["lightness"] < 1)
    stamps: Mask = slanted & (styles["size"] > _STAMP_POINTS) & faint
    for suspects in (slanted, faint):
        if suspects.any() and _is_tiled(glyphs.take(suspects).text):
            stamps |= suspects
    return stamps & (drawn & ~stamps).any()


def _is_tiled(letters: str) -> bool:
    """Whether it is mostly one short phrase again and again. Tiles at the edges are cut."""
    fours = Counter(letters[n : n + 4] for n in range(len(letters) - 3))
    repeated = [count for count in fours.values() if count >= _FEWEST_TILES]
    worded = sum(map(str.isalpha, letters)) > len(letters) / 2
    return (
        worded and len(repeated) < 8 * _LONGEST_STAMP_WORDS and sum(repeated) > 0.8 * (len(letters) - 3) > 0
    )


def _shadows(glyphs: Glyphs) -> Mask:
    """The second copy of a character that is drawn twice, for a shadow or to look bold."""
    codes, boxes, sizes = glyphs.codes, glyphs.boxes, glyphs.styles["size"]
    places = np.flatnonzero(glyphs.drawn & (boxes[:, 2] > boxes[:, 0]))
    # Sorted by letter and along a slanting line, near twins are near neighbours.
    keys = codes[places] * 1e6 + boxes[places, 0] + 3.7 * boxes[places, 1]
    order, keys = places[keys.argsort()], np.sort(keys)
    # The letters of a ligature share one box.
    glyph_numbers = np.cumsum(np.diff(boxes[:, 0] + boxes[:, 1], prepend=0) != 0)
    pairs: list[tuple[int, float, int]] = []
    for step in range(1, _NEIGHBOURS + 1):
        same = keys[step:] - keys[:-step] < 2 * sizes[order[step:]]
        if not same.any():
            break
        first, second = np.sort([order[step:][same], order[:-step][same]], axis=0)
        offsets, extents = abs(boxes[first] - boxes[second]), boxes[first, 2:] - boxes[first, :2]
        ligature = glyph_numbers[first] == glyph_numbers[second]
        reach = np.where(offsets[:, 1] > 0.01, _SHADOW_DOWN * extents[:, 1], _SHADOW_ACROSS * extents[:, 0])
        twins = (offsets[:, 0] < reach) & (offsets[:, 1] < _SHADOW_DOWN * extents[:, 1]) & ~ligature
        twins &= np.isclose(sizes[first], sizes[second], rtol=0.05)
        pairs += zip(second[twins].tolist(), offsets[twins, 0].tolist(), first[twins].tolist(), strict=True)
    # In "ll", one letter's shadow lies near the other too. But a letter has one copy at each height.
    originals: dict[int, int] = {}
    shadowed: set[tuple[int, float]] = set()
    for copy, _, original in sorted(pairs):
        drop = round(float(boxes[copy, 1] - boxes[original, 1]), 1)
        if not (copy in originals or original in originals or (drop and (original, drop) in shadowed)):
            originals[copy] = original
            shadowed.add((original, drop))
    # A lone pair in one colour is an accident of tight setting, such as two primes or the dots of a graph.
    copies, shades = np.zeros(len(codes), dtype=np.bool_), glyphs.styles["lightness"]
    for copy, original in originals.items():
        has_company = any(copy + step in originals for step in (-3, -2, -1, 1, 2, 3))
        copies[copy] = has_company or shades[copy] != shades[original]
    return copies


def holds(regions: Boxes, boxes: Boxes) -> Mask:
    """[boxes, regions]: whether the middle of the box is in the region."""
    x, y = ((boxes[:, :2] + boxes[:, 2:]) / 2).T[:, :, None]
    left, top, right, bottom = regions.T
    return np.asarray((left <= x) & (x <= right) & (top <= y) & (y <= bottom))


def within(boxes: Boxes, regions: Boxes) -> Mask:
    """Whether the middle of each box is in any region."""
    return np.asarray(holds(regions, boxes).any(axis=1))


def _without(glyphs: Glyphs, unwanted: Mask, *, respace: bool = False) -> Glyphs:
    """White space between two unwanted characters goes with them.

    A shadow fills the gaps between words, where PDFium then sees no space. `respace` puts those in.
    """
    drawn = np.flatnonzero(glyphs.drawn)
    after = np.searchsorted(drawn, np.arange(len(unwanted)))
    flanks = np.concatenate([[False], unwanted[drawn], [False]])
    kept = ~(unwanted | (~glyphs.drawn & flanks[after] & flanks[after + 1]))
    glyphs = glyphs.take(kept)
    if not respace:
        return glyphs
    boxes, sizes = glyphs.boxes, glyphs.styles["size"][1:]
    closed_up = (np.diff(np.flatnonzero(kept)) > 1) & glyphs.drawn[1:] & glyphs.drawn[:-1]
    spaces = np.flatnonzero(closed_up & (boxes[1:, 0] - boxes[:-1, 2] > _WORD_GAP * sizes))
    return glyphs.spliced((range(n + 1, n + 1), " ", [n]) for n in spaces.tolist())
