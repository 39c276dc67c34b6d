"""What people have added to a page: filled form fields, typed notes, and strokes through its text."""

import ctypes
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import partial
from typing import Any

import numpy as np
import pypdfium2 as pdfium
import pypdfium2.raw as pdfium_c

from app.clean_text import one_line
from app.library.boxes import Boxes, turned
from app.library.pdf.drawing import thinned
from app.library.pdf.lines import Line, Sheet
from app.library.pdf.native import as_displayed
from app.library.pdf.placed import Placed

_UNSEEN = pdfium_c.FPDF_ANNOT_FLAG_HIDDEN | pdfium_c.FPDF_ANNOT_FLAG_NOVIEW
_TICKED = (pdfium_c.FPDF_FORMFIELD_CHECKBOX, pdfium_c.FPDF_FORMFIELD_RADIOBUTTON)
_TYPED = (
    pdfium_c.FPDF_FORMFIELD_TEXTFIELD,
    pdfium_c.FPDF_FORMFIELD_COMBOBOX,
    pdfium_c.FPDF_FORMFIELD_LISTBOX,
)
_PASSWORD_FIELD = 1 << 13
_TYPED_POINTS = 12.0
_LABEL_REACH = 15
"""In heights of the label's characters."""


@dataclass
class Annotations:
    """In points, on the page as it is displayed."""

    texts: list[tuple[str, Boxes]] = field(default_factory=list)
    strikes: list[Boxes] = field(default_factory=list)

    @classmethod
    def of(cls, page: pdfium.PdfPage) -> "Annotations":
        found = cls()
        for annotation in _annotations(page):
            kind = pdfium_c.FPDFAnnot_GetSubtype(annotation)
            if kind == pdfium_c.FPDF_ANNOT_STRIKEOUT:
                found.strikes += [thinned(as_displayed(page, box)) for box in _marked(annotation)]
            elif text := _text(page, annotation, kind):
                pdfium_c.FPDFAnnot_GetRect(annotation, box := pdfium_c.FS_RECTF())
                found.texts.append(
                    (text, as_displayed(page, np.array([[box.left, box.top, box.right, box.bottom]])))
                )
        return found

    def add_to(self, sheet: Sheet) -> None:
        """Each joins the line that it is beside, as a field joins its label, or follows the one above."""
        for text, displayed in self.texts:
            size = (sheet.height, sheet.width) if sheet.turns % 2 else (sheet.width, sheet.height)
            added = _line(text, turned(displayed, *size, -sheet.turns)[0])
            beside = [
                (max(added.left - line.right, line.left - added.right) / line.size, n)
                for n, line in enumerate(sheet.lines)
                if line.beside(added)
            ]
            if beside and min(beside)[0] < _LABEL_REACH and not text.startswith("["):
                n = min(beside)[1]
                sheet.lines[n] = _spliced(sheet.lines[n], added)
            else:
                above = [(line.top, n + 1) for n, line in enumerate(sheet.lines) if line.top < added.bottom]
                sheet.lines.insert(max(above, default=(0, 0))[1], added)


def _annotations(page: pdfium.PdfPage) -> Iterator[Any]:
    for n in range(pdfium_c.FPDFPage_GetAnnotCount(page)):
        annotation = pdfium_c.FPDFPage_GetAnnot(page, n)
        if not pdfium_c.FPDFAnnot_GetFlags(annotation) & _UNSEEN:
            yield annotation
        pdfium_c.FPDFPage_CloseAnnot(annotation)


def _text(page: pdfium.PdfPage, annotation: Any, kind: int) -> str:
    if kind in (pdfium_c.FPDF_ANNOT_FREETEXT, pdfium_c.FPDF_ANNOT_TEXT):
        note = _string(partial(pdfium_c.FPDFAnnot_GetStringValue, annotation, b"Contents"))
        return note and f"[note: {note}]"
    if kind != pdfium_c.FPDF_ANNOT_WIDGET or not (form := page.formenv):
        return ""
    field_kind = pdfium_c.FPDFAnnot_GetFormFieldType(form, annotation)
    if field_kind in _TICKED:
        return "☒" if pdfium_c.FPDFAnnot_IsChecked(form, annotation) else "☐"
    if field_kind not in _TYPED or pdfium_c.FPDFAnnot_GetFormFieldFlags(form, annotation) & _PASSWORD_FIELD:
        return ""
    return _string(partial(pdfium_c.FPDFAnnot_GetFormFieldValue, form, annotation))


def _string(write: Callable[[Any, int], int]) -> str:
    buffer = ctypes.create_string_buffer(write(None, 0))
    write(ctypes.cast(buffer, ctypes.POINTER(pdfium_c.FPDF_WCHAR)), len(buffer))
    return one_line(buffer.raw.decode("utf-16-le", errors="replace"))


def _marked(annotation: Any) -> Iterator[Boxes]:
    for n in range(pdfium_c.FPDFAnnot_CountAttachmentPoints(annotation)):
        pdfium_c.FPDFAnnot_GetAttachmentPoints(annotation, n, quad := pdfium_c.FS_QUADPOINTSF())
        xs, ys = (quad.x1, quad.x2, quad.x3, quad.x4), (quad.y1, quad.y2, quad.y3, quad.y4)
        yield np.array([[min(xs), min(ys), max(xs), max(ys)]], dtype=np.float32)


def _line(text: str, box: Boxes) -> Line:
    left, top, right, bottom = box.tolist()
    size = min(_TYPED_POINTS, bottom - top)
    top = min((top + bottom - size) / 2, top + size)
    line = Line.of(Placed.evenly(text, left, top, min(right, left + len(text) * size / 2), top + size))
    line.pitch = None
    return line


def _spliced(line: Line, added: Line) -> Line:
    at = int(np.argmax(np.append(line.placed.boxes[:, 0] >= added.left, True)))
    parts = [line.placed[: len(line.text[:at].rstrip())], added.placed, line.placed[at:]]
    return Line.of(Placed.spaced([part for part in parts if part.text]))
