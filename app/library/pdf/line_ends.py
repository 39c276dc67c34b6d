"""Mend where PDFium ends lines. It guesses the page's main direction, and errs for text that runs another."""

import numpy as np

from app.library.pdf.glyphs import Glyphs
from app.library.text import is_unspaced

# In sizes of the font.
_NEXT_LINE = 0.95
_SAME_LINE = 0.1
_SPACE, _WIDEST_SPACE = 0.15, 0.6


def with_true_line_ends(glyphs: Glyphs, *, turned: bool) -> Glyphs:
    """The text is upright, and was not so on the page if `turned`. Japanese may run downwards."""
    drawn = np.flatnonzero(glyphs.drawn)
    boxes, sizes = glyphs.boxes[drawn], glyphs.styles["size"][drawn].clip(1)
    turns, baselines = glyphs.styles["turns"][drawn[1:]], glyphs.styles["origin"][drawn, 1]
    sizes = np.maximum(sizes[1:], sizes[:-1])
    # For each character and the next:
    has_end = np.diff(np.cumsum(glyphs.codes == ord("\n"))[drawn]) > 0
    steps, gaps = abs(np.diff(baselines)) / sizes, (boxes[1:, 0] - boxes[:-1, 2]) / sizes
    goes_back = boxes[1:, 0] < (boxes[:-1, 0] + boxes[:-1, 2]) / 2
    is_level = abs(turns - np.rint(turns)) < _SAME_LINE

    joints = {
        n: " " if gaps[n] > _SPACE else ""
        for n in np.flatnonzero(
            has_end & (steps < _SAME_LINE) & ~goes_back & (turned | (gaps < _WIDEST_SPACE))
        )
    }
    for n in np.flatnonzero(~has_end & (steps > _NEXT_LINE) & goes_back & is_level):
        last, first = glyphs.text[drawn[n]], glyphs.text[drawn[n + 1]]
        # PDFium's mark for a hyphen stands for the end of its line too.
        if not (last == "\ufffe" or is_unspaced(last) or is_unspaced(first)):
            joints[n] = "\n"
    if not joints:
        return glyphs
    return glyphs.spliced(
        (range(drawn[n] + 1, drawn[n + 1]), joint, [drawn[n]] * len(joint))
        for n, joint in sorted(joints.items())
    )
