"""Read each of a PDF's pages as far as it can be read without the others."""

from collections.abc import Callable, Sequence
from contextlib import closing, suppress
from dataclasses import dataclass, field, replace

import numpy as np
import pypdfium2 as pdfium

from app.library.kinds import Verdict
from app.library.pdf.annotations import Annotations
from app.library.pdf.drawing import Drawing
from app.library.pdf.figures import Figure, take_figures
from app.library.pdf.layer import render, seen_glyphs, text_layer
from app.library.pdf.lettering import Lettering
from app.library.pdf.line_numbers import strip_line_numbers
from app.library.pdf.lines import Sheet
from app.library.pdf.ocr import PageReader, placed_words
from app.library.pdf.placed import Placed
from app.library.pdf.tables import set_tables
from app.library.pdf.tags import Tags
from app.library.pdf.unseen import within
from app.library.pdf.verdicts import JudgedPage, judge
from app.library.reading import pictures
from app.library.reading.cover import COVER_PIXELS, save_cover
from app.library.reading.document import ReadingPausedError, ReadRequest

# Smaller ones are icons and ornaments.
_SMALLEST_PICTURE_POINTS = (60, 14)
_MOST_PICTURES = 12


@dataclass(frozen=True)
class ReadPage:
    judged: JudgedPage
    figures: Sequence[Figure] = ()
    lettering: Lettering = field(default_factory=Lettering.none)
    tags: Tags = field(default_factory=Tags)
    waiting: bool = False
    """Whether OCR has yet to read it, or a picture on it."""


def read_pages(
    pdf: pdfium.PdfDocument, request: ReadRequest, report: Callable[[float], None], *, layered: bool
) -> list[ReadPage]:
    pdf.init_forms()
    with suppress(pdfium.PdfiumError), closing(pdf[0]) as first:
        save_cover(render(first, 72 * COVER_PIXELS / max(first.get_size()), colour=True), request.workspace)
    reader, pages = _Reader(request, layered), []
    for index in range(len(pdf)):
        try:
            with closing(pdf[index]) as page:
                pages.append(reader.read(page, index))
        except pdfium.PdfiumError:
            pages.append(ReadPage(JudgedPage.damaged()))
        report((index + 1) / len(pdf))
    return pages


class _Reader:
    def __init__(self, request: ReadRequest, layered: bool) -> None:
        self._request, self._layered = request, layered
        self._scans, self._pictures = PageReader(request), pictures.PictureReader(request)

    def read(self, page: pdfium.PdfPage, index: int) -> ReadPage:
        size, drawing, added = page.get_size(), Drawing.of(page), Annotations.of(page)
        struck = replace(drawing, rules=np.concatenate([drawing.rules, *added.strikes]))
        glyphs = seen_glyphs(page, struck, layered=self._layered)
        layer = text_layer(glyphs, struck, size)
        try:
            if not layer.text.strip() and len(drawing.pictures) and self._scans.must_wait(index):
                raise ReadingPausedError  # before the page is drawn, to see if it has any ink
            judged = judge(page, index, self._scans, layer)
        except ReadingPausedError:
            if not self._request.in_parts:
                raise
            return ReadPage(JudgedPage(Sheet.of(layer[:0], *size), Verdict.SCANNED), waiting=True)

        sheet = judged.sheet
        if judged.verdict == Verdict.TEXT and self._pictures.can_read:
            self._add_words_in_pictures(page, drawing, layer, sheet)
        added.add_to(sheet)
        upright = drawing.turned(size[0], size[1], -sheet.turns)
        strip_line_numbers(sheet)
        figures = [] if judged.ocr else take_figures(page, sheet, upright, self._request.workspace)
        lettering = Lettering.none() if judged.ocr else Lettering.of(glyphs, size, -sheet.turns)
        tags = Tags.of(page)
        set_tables(sheet, upright, tags, lettering)
        return ReadPage(judged, figures, lettering, tags, waiting=self._pictures.is_behind)

    def _add_words_in_pictures(
        self, page: pdfium.PdfPage, drawing: Drawing, layer: Placed, sheet: Sheet
    ) -> None:
        """One that has text over it is a background, or has been read already."""
        size = page.get_size()
        boxes = np.unique(drawing.pictures.clip(0, size * 2), axis=0)
        large = boxes[(boxes[:, 2:] - boxes[:, :2] >= _SMALLEST_PICTURE_POINTS).all(axis=1)]
        for box in large[:_MOST_PICTURES]:
            if not within(layer.boxes, box[None]).any():
                picture = render(page, pictures.DPI, region=box)
                words = placed_words(self._pictures.lines(picture))
                on_page = words.boxes * ((box[2] - box[0]) / picture.width) + np.tile(box[:2], 2)
                seen = Sheet.of(Placed(words.text, on_page.astype(np.float32)), *size)
                for line in seen.lines if seen.turns == sheet.turns else ():
                    line.pitch = None
                    sheet.lines.append(line)
