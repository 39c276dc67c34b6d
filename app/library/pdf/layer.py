"""Ask PDFium what a page holds: the text that a reader sees, with a box for each character, and its look."""

from contextlib import closing
from itertools import pairwise

import numpy as np
import pypdfium2 as pdfium
import pypdfium2.raw as pdfium_c
from PIL import Image

from app.library.boxes import Boxes, turned
from app.library.pdf.bars import free_bars
from app.library.pdf.drawing import Drawing
from app.library.pdf.formulas import composed
from app.library.pdf.glyphs import Glyphs, read_glyphs
from app.library.pdf.line_ends import with_true_line_ends
from app.library.pdf.mending import spell_out
from app.library.pdf.placed import Placed
from app.library.pdf.right_to_left import in_reading_order
from app.library.pdf.unseen import Shades, visible

_MOST_PIXELS = 25_000_000
_POINTS_PER_INCH = 72
_INK_DPI = 50
_INK_CONTRAST = 64
_LEAST_INK = 1e-4


def seen_glyphs(page: pdfium.PdfPage, drawing: Drawing, *, layered: bool) -> Glyphs:
    """`layered` says that the file has optional content."""

    def look() -> Shades:
        return np.asarray(render(page, _POINTS_PER_INCH))

    return visible(read_glyphs(page, layered=layered), drawing, page.get_size(), look)


def text_layer(glyphs: Glyphs, drawing: Drawing, size: tuple[float, float]) -> Placed:
    """Boxes are in points, on the page as it is displayed: cropped and rotated."""
    drawn = np.flatnonzero(glyphs.drawn)
    turns = np.rint(glyphs.styles["turns"][drawn]).astype(np.intp) % 4
    changes = np.flatnonzero(np.diff(turns, prepend=-1))
    spans = pairwise([*drawn[changes].tolist(), len(glyphs.text)])
    parts = [
        _composed_upright(glyphs.take(slice(*span)), drawing, size, turn)
        for span, turn in zip(spans, turns[changes].tolist(), strict=True)
    ]
    return spell_out(Placed.spaced(parts, "\n"))


def picture_share(page: pdfium.PdfPage) -> float:
    """About how much of the page is covered by images."""
    width, height = page.get_size()
    area = 0.0
    for picture in page.get_objects(filter=[pdfium_c.FPDF_PAGEOBJ_IMAGE]):
        while picture.container is not None:  # Only the outermost form is placed in the page's own units.
            picture = picture.container
        left, bottom, right, top = picture.get_bounds()
        area += (right - left) * (top - bottom)
    return float(min(1, area / (width * height)))


def has_ink(page: pdfium.PdfPage) -> bool:
    """False for an empty page, and for the scan of one."""
    if pdfium_c.FPDFPage_CountObjects(page) == 0:
        return False
    shades = np.asarray(render(page, _INK_DPI), dtype=np.int16)
    return bool(np.mean(abs(shades - np.median(shades)) > _INK_CONTRAST) > _LEAST_INK)


def render(
    page: pdfium.PdfPage, dpi: float, *, colour: bool = False, region: Boxes | None = None
) -> Image.Image:
    """`region` is one box on the page as it is displayed."""
    width, height = page.get_size()
    left, top, right, bottom = (0, 0, width, height) if region is None else region.tolist()
    margins = (left, height - bottom, width - right, top)
    scale = min(dpi / _POINTS_PER_INCH, (_MOST_PIXELS / (width * height)) ** 0.5)
    with closing(page.render(scale=scale, crop=margins, grayscale=not colour)) as bitmap:
        picture: Image.Image = bitmap.to_pil().copy()
    return picture


def _composed_upright(glyphs: Glyphs, drawing: Drawing, size: tuple[float, float], turns: int) -> Placed:
    upright = with_true_line_ends(in_reading_order(glyphs.turned(*size, -turns)), turned=bool(turns))
    text = composed(upright, free_bars(drawing.turned(*size, -turns)))
    width, height = size[::-1] if turns % 2 else size
    return Placed(text.text, turned(text.boxes, width, height, turns))
