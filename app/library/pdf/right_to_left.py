"""Put Arabic and Hebrew in reading order where a file, as browsers do, gives them in the order of drawing."""

import re
import unicodedata
from collections.abc import Iterator
from itertools import groupby, pairwise

import numpy as np

from app.library.pdf.glyphs import Glyphs
from app.library.pdf.lines import RIGHT_TO_LEFT

_PIECE = re.compile(r"[^ \r\n]+")
_LETTERS = re.compile("[\u0591-\u065f\u066e-\u06ef\u06fa-\u08ff\ufb1d-\ufdff\ufe70-\ufefc]{2,}")
# In sizes of the font.
_SAME_LINE = 0.5
_SPACE = 0.22
_OVERLAP = 0.3


def in_reading_order(glyphs: Glyphs) -> Glyphs:
    """The text is upright."""
    if not RIGHT_TO_LEFT.search(glyphs.text):
        return glyphs
    glyphs = _with_words_turned(glyphs)
    return glyphs.spliced(
        _reordered(glyphs, line) for line in _lines(glyphs) if _is_out_of_order(glyphs, line)
    )


def _reordered(glyphs: Glyphs, line: list[range]) -> tuple[range, str, list[int]]:
    text, sources = "", list[int]()
    for piece, spaced in _from_the_right(glyphs, line):
        text += " " * spaced + glyphs.text[piece.start : piece.stop]
        sources += [piece.start] * spaced + list(piece)
    return range(line[0].start, line[-1].stop), text, sources


def _with_words_turned(glyphs: Glyphs) -> Glyphs:
    text, middles = glyphs.text, (glyphs.boxes[:, 0] + glyphs.boxes[:, 2]) / 2
    order = np.arange(len(text))
    for word in _LETTERS.finditer(text):
        places = range(*word.span())
        letters = [n for n in places if not unicodedata.combining(text[n])]
        if len(letters) > 1 and middles[letters[0]] < middles[letters[-1]]:
            # A vowel mark follows the letter that it is nearest to.
            seats = {n: min(letters, key=lambda m: (abs(middles[m] - middles[n]), m != n)) for n in places}
            order[word.start() : word.end()] = sorted(seats, key=lambda n: (-seats[n], n not in letters))
    return glyphs.take(order)


def _lines(glyphs: Glyphs) -> Iterator[list[range]]:
    """Each as its pieces. PDFium may cut a word into several, and end a line after each."""
    baselines, sizes = glyphs.styles["origin"][:, 1], glyphs.styles["size"]
    line: list[range] = []
    for piece in (range(*found.span()) for found in _PIECE.finditer(glyphs.text)):
        if line and abs(baselines[piece[0]] - baselines[line[-1][0]]) > _SAME_LINE * sizes[piece[0]]:
            yield line
            line = []
        line.append(piece)
    yield line


def _is_out_of_order(glyphs: Glyphs, line: list[range]) -> bool:
    eastern = [piece for piece in line if RIGHT_TO_LEFT.search(glyphs.text, piece.start, piece.stop)]
    lefts = [glyphs.boxes[piece, 0].min() for piece in eastern]
    rightwards = sum(a < b for a, b in pairwise(lefts))
    return sum(map(len, eastern)) > sum(map(len, line)) / 2 and rightwards > (len(eastern) - 1) / 2


def _from_the_right(glyphs: Glyphs, line: list[range]) -> Iterator[tuple[range, bool]]:
    """Each piece, and whether a space comes before it. Figures and Latin words keep their own direction."""

    def is_western(piece: range) -> bool:
        words = glyphs.text[piece.start : piece.stop]
        return any(map(str.isalnum, words)) and not any(
            unicodedata.bidirectional(c) in ("R", "AL") for c in words
        )

    edges = {piece: (glyphs.boxes[piece, 0].min(), glyphs.boxes[piece, 2].max()) for piece in line}
    leftwards = sorted(line, key=lambda piece: -sum(edges[piece]))
    size = glyphs.styles["size"][line[0].start]
    gaps = [(edges[a][0] - edges[b][1]) / size for a, b in pairwise(leftwards)]
    spaces = iter([False, *(not -_OVERLAP < gap < _SPACE for gap in gaps)])
    for western, pieces in groupby(leftwards, key=is_western):
        run = list(pieces)
        first, *between = (next(spaces) for _ in run)
        step = -1 if western else 1
        yield from zip(run[::step], [first, *between[::step]], strict=True)
