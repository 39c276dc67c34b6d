"""A page's characters as PDFium finds them, each with its box and the way that it is set."""

import ctypes
import re
from collections.abc import Iterable, Sequence
from contextlib import closing
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pypdfium2 as pdfium
import pypdfium2.raw as pdfium_c
from numpy.typing import NDArray

from app.library.boxes import Boxes, turned
from app.library.notation import LARGE_OPERATORS, UNKNOWN
from app.library.pdf import fonts
from app.library.pdf.ligatures import named_by_shape
from app.library.pdf.native import address, answers, as_displayed, lean, outputs
from app.library.pdf.placed import Placed

Mask = NDArray[np.bool_]

STYLE = np.dtype(
    [
        ("origin", "f4", 4),  # a point on the baseline, as a box with no size
        ("size", "f4"),
        ("turns", "f4"),  # clockwise quarter turns from upright, which need not be whole
        ("lightness", "f4"),  # on white paper, from 0 to 1
        ("font", "u4"),  # the same on every page
        ("content", "i4"),  # the number by which the page's tags refer to it
        ("bold", "?"),
        ("unpainted", "?"),
        ("layered", "?"),  # in optional content, which may be switched off
        ("tall", "?"),
    ],
    align=True,
)

_BEYOND_LATIN_1 = re.compile("[\u0100-\ufffc]")
_LARGE_OPERATOR = re.compile(f"[{LARGE_OPERATORS}]")
_SURROGATE_PAIR = re.compile("[\ud800-\udbff][\udc00-\udfff]")
_NUL, _PDFIUM_HYPHEN = "\x00", "\ufffe"
_NUL_OR_HYPHEN = re.compile(f"[\x02{_PDFIUM_HYPHEN}]")
# In TeX's bitmap fonts, "fl" has the place of a carriage return.
_NUL_OR_RETURN = re.compile("\x00|\r(?!\n)")
_SAMPLED_GLYPHS = 12
_HANGING, _FLAT = 0.15, 0.2
_UNPAINTED = (pdfium_c.FPDF_TEXTRENDERMODE_INVISIBLE, pdfium_c.FPDF_TEXTRENDERMODE_CLIP)
_LUMINANCE = np.array([0.299, 0.587, 0.114]) / 255
_LONGEST_NAME = 256
# Heights of a character's box, in sizes of its font. Beyond these, one of the two is not to be trusted.
_TALLEST_BOX = 2.2
_BITMAP_BOX = (0.07, 9.0)
_TALL_SIGN = 1.4


@dataclass(frozen=True)
class Glyphs:
    text: str
    boxes: Boxes
    """In points, on the page as it is displayed."""
    styles: NDArray[Any]
    """A `STYLE` for each."""

    @cached_property
    def codes(self) -> NDArray[np.uint32]:
        return np.frombuffer(self.text.encode("utf-32-le", "surrogatepass"), dtype="<u4")

    @cached_property
    def drawn(self) -> Mask:
        """Not white space. A control character may be a glyph's place in its font."""
        return np.asarray(np.logical_and.reduce([self.codes != ord(space) for space in " \r\n\t\xa0"]))

    def take(self, places: Mask | NDArray[np.intp] | slice) -> "Glyphs":
        text = self.codes[places].tobytes().decode("utf-32-le", "surrogatepass")
        return Glyphs(text, self.boxes[places], self.styles[places])

    def spliced(self, splices: Iterable[tuple[range, str, Sequence[int]]]) -> "Glyphs":
        """Each run, in order, gives way to a text whose characters are drawn as those at the places given."""
        text, sources, done = "", list[int](), 0
        for run, words, places in splices:
            text += self.text[done : run.start] + words
            sources += [*range(done, run.start), *places]
            done = run.stop
        order = np.array([*sources, *range(done, len(self.text))], dtype=np.intp)
        return Glyphs(text + self.text[done:], self.boxes[order], self.styles[order])

    def turned(self, width: float, height: float, quarter_turns: int) -> "Glyphs":
        if not quarter_turns:
            return self
        styles = self.styles.copy()
        styles["origin"] = turned(styles["origin"], width, height, quarter_turns)
        return Glyphs(self.text, turned(self.boxes, width, height, quarter_turns), styles)

    def placed(self) -> Placed:
        return Placed(self.text, self.boxes)


def read_glyphs(page: pdfium.PdfPage, *, layered: bool) -> Glyphs:
    """`layered` says that the file has optional content."""
    with closing(page.get_textpage()) as layer:
        handle, count = address(layer.raw), layer.count_chars()
        text = layer.get_text_range(errors="replace")
        if len(text) != count:
            text = "".join(map(_character, answers(pdfium_c.FPDFText_GetUnicode, handle, range(count))))
        text = _NUL_OR_HYPHEN.sub(lambda found: _nul_or_hyphen(handle, found.start()), text)
        corners = outputs(
            pdfium_c.FPDFText_GetLooseCharBox, handle, range(count), kind="f4", width=4, struct=True
        )
        boxes, styles = as_displayed(page, corners), np.zeros(count, dtype=STYLE)
        # What PDFium adds between words and lines has no height. A text object is set in one way.
        real = np.flatnonzero(corners[:, 1] != corners[:, 3])
        objects = np.array(
            [each or 0 for each in answers(pdfium_c.FPDFText_GetTextObject, handle, real.tolist())]
        )
        starts = np.diff(objects, prepend=-1) != 0
        if not starts.any():
            return Glyphs(text, boxes, styles)
        runs = np.cumsum(starts) - 1
        of_runs = _styles(page, handle, real[starts].tolist(), objects[starts].tolist(), layered)
        run_of = np.full(count, len(of_runs))
        run_of[real] = runs
        styles = np.append(of_runs, styles[:1]).take(run_of)

        characters = list(_BEYOND_LATIN_1.sub(lambda found: _if_mapped(handle, found), text))
        used = np.array(
            [each or 0 for each in answers(pdfium_c.FPDFTextObj_GetFont, objects[starts].tolist())]
        )
        for font in np.unique(used).tolist():
            own = real[used[runs] == font]
            name = _font_name(font)
            styles["font"][own] = fonts.number_of(name)
            styles["bold"][own] |= fonts.is_bold(name)
            if fonts.may_be_for_mathematics(name) and _hang(handle, own):
                name = fonts.TEX_EXTENSION
            if spell := fonts.speller_for(name):
                styles["tall"][own] = fonts.has_tall_signs(name)
                for n in own.tolist():
                    unmapped = text[n] == _NUL or _is_unmapped(handle, n)
                    code = chr(lean(pdfium_c.FPDFText_GetUnicode)(handle, n)) if unmapped else text[n]
                    characters[n] = spell(code, unmapped)
        for n in (found.start() for found in _NUL_OR_RETURN.finditer(text)):
            if characters[n] == text[n] and run_of[n] < len(of_runs):
                characters[n] = _nameless(handle, n)
        styles["tall"][[sign.start() for sign in _LARGE_OPERATOR.finditer(text)]] = True
        _reconcile(page, handle, boxes, styles)
    return _with_pairs_joined(Glyphs("".join(characters).translate(fonts.BRACKET_PARTS), boxes, styles))


def _with_pairs_joined(glyphs: Glyphs) -> Glyphs:
    """PDFium counts in UTF-16, so a letter of mathematics is two characters to it."""
    seconds = [pair.end() - 1 for pair in _SURROGATE_PAIR.finditer(glyphs.text)]
    if not seconds:
        return glyphs
    text = _SURROGATE_PAIR.sub(
        lambda pair: pair[0].encode("utf-16", "surrogatepass").decode("utf-16"), glyphs.text
    )
    return Glyphs(text, np.delete(glyphs.boxes, seconds, axis=0), np.delete(glyphs.styles, seconds))


def _styles(
    page: pdfium.PdfPage, handle: int, firsts: list[int], objects: list[int], layered: bool
) -> NDArray[Any]:
    styles = np.zeros(len(firsts), dtype=STYLE)
    origins = outputs(pdfium_c.FPDFText_GetCharOrigin, handle, firsts, kind="f8", width=2)
    a, b, c, d, _, _ = outputs(pdfium_c.FPDFText_GetMatrix, handle, firsts, kind="f4", width=6, struct=True).T
    colours = outputs(pdfium_c.FPDFText_GetFillColor, handle, firsts, kind="u4", width=4)
    sizes = np.array(answers(pdfium_c.FPDFText_GetFontSize, handle, firsts))
    styles["origin"] = as_displayed(page, np.tile(origins, 2))
    styles["size"] = abs(sizes) * np.hypot(c, d)
    styles["turns"] = (
        (page.get_rotation() - np.degrees(np.arctan2(b * np.sign(sizes), a * np.sign(sizes)))) / 90 % 4
    )
    styles["lightness"] = 1 - colours[:, 3] / 255 * (1 - colours[:, :3] @ _LUMINANCE)
    modes = np.array(answers(pdfium_c.FPDFTextObj_GetTextRenderMode, objects))
    styles["unpainted"] = np.isin(modes, _UNPAINTED)
    styles["bold"] = modes == pdfium_c.FPDF_TEXTRENDERMODE_FILL_STROKE
    styles["content"] = answers(pdfium_c.FPDFPageObj_GetMarkedContentID, objects)
    styles["layered"] = layered
    return styles


def _reconcile(page: pdfium.PdfPage, handle: int, boxes: Boxes, styles: NDArray[Any]) -> None:
    """A font for mathematics gives every letter its tallest sign's box, and a bitmap font has any size."""
    across = np.rint(styles["turns"]) % 2 == 1
    heights, sizes = np.where(across, boxes[:, 2] - boxes[:, 0], boxes[:, 3] - boxes[:, 1]), styles["size"]
    misfit = (sizes > 0) & ((heights > _BITMAP_BOX[1] * sizes) | (heights < _BITMAP_BOX[0] * sizes))
    sizes[misfit] = (boxes[misfit, 2:] - boxes[misfit, :2]).max(axis=1)  # A minus sign has next to no height.
    loose = np.flatnonzero(styles["tall"] | ((heights > _TALLEST_BOX * sizes) & (sizes > 0) & ~across))
    if len(loose):
        inked = outputs(pdfium_c.FPDFText_GetCharBox, handle, loose.tolist(), kind="f8", width=4)
        _, top, _, bottom = as_displayed(page, inked[:, [0, 2, 1, 3]]).T
        styles["tall"][loose] |= bottom - top > _TALL_SIGN * sizes[loose]
        tall, baseline = styles["tall"][loose], styles["origin"][loose, 1]
        boxes[loose, 1] = np.where(tall, top, baseline - 0.8 * sizes[loose])
        boxes[loose, 3] = np.where(tall, bottom, baseline + 0.25 * sizes[loose])


def _nul_or_hyphen(handle: int, n: int) -> str:
    """PDFium writes a glyph whose code is 0 as it does a hyphen that ends a line."""
    if lean(pdfium_c.FPDFText_IsHyphen)(handle, n) == 1:
        return _PDFIUM_HYPHEN
    return chr(lean(pdfium_c.FPDFText_GetUnicode)(handle, n))


def _ink(handle: int, places: list[int]) -> NDArray[Any]:
    """[places, 4]: how far each glyph reaches left, right, down and up, in points from its origin."""
    origins = outputs(pdfium_c.FPDFText_GetCharOrigin, handle, places, kind="f8", width=2)
    edges = outputs(pdfium_c.FPDFText_GetCharBox, handle, places, kind="f8", width=4)
    return np.asarray(edges - origins.repeat(2, axis=1))


def _hang(handle: int, places: NDArray[np.intp]) -> bool:
    """Whether a font's glyphs hang from their origins, as in no font but that of TeX's large signs."""
    sample = places[:_SAMPLED_GLYPHS].tolist()
    a, b, *_ = outputs(pdfium_c.FPDFText_GetMatrix, handle, sample, kind="f4", width=6, struct=True).T
    left, right, bottom, top = _ink(handle, sample).T
    hanging = (a > abs(b)) & (top < _HANGING * -bottom) & (top - bottom > (right - left) / 2)
    return bool(hanging.mean() > 1 / 2)


def _nameless(handle: int, n: int) -> str:
    """A glyph whose code says nothing. TeX has its minus sign there."""
    ((left, right, bottom, top),) = _ink(handle, [n]).tolist()
    width, height = right - left, top - bottom
    if min(width, height) <= 0:
        return " "
    return "−" if height < _FLAT * width and bottom > 0 else named_by_shape(width, height)


def _if_mapped(handle: int, character: re.Match[str]) -> str:
    """PDFium passes an unmapped glyph's code on, which is usually right for Latin and never beyond."""
    return UNKNOWN if _is_unmapped(handle, character.start()) else character[0]


def _is_unmapped(handle: int, n: int) -> bool:
    return bool(lean(pdfium_c.FPDFText_HasUnicodeMapError)(handle, n) == 1)


def _font_name(font: int) -> str:
    name = ctypes.create_string_buffer(_LONGEST_NAME)
    lean(pdfium_c.FPDFFont_GetBaseFontName)(font, ctypes.addressof(name), len(name))
    return name.value.decode(errors="replace")


def _character(code: int) -> str:
    return chr(code) if code <= 0x10FFFF else UNKNOWN
