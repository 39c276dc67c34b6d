"""What a page draws besides text: rules, shapes and pictures."""

import ctypes
from collections.abc import Iterator
from dataclasses import dataclass, fields
from typing import Any

import numpy as np
import pypdfium2 as pdfium
import pypdfium2.raw as pdfium_c
from numpy.typing import NDArray

from app.library.boxes import Boxes, turned
from app.library.pdf.native import address, answers, as_displayed, lean, outputs

_THICKEST_RULE = 3.0  # points
_SMALLEST_FRAME = 14.0
_ASKEW = 0.5
_SEGMENTS_OF_A_BOX = 5
_MOST_FORMS = 40
_DEEPEST_FORM = 8
# A page with more is a map or a chart, and its lines are no table's or fraction's.
_MOST_RULES = 3000
_MOST_SEGMENTS = 600
_IDENTITY = np.eye(3)

Matrix = NDArray[np.float64]
"""[3, 3], for points that are rows (x, y, 1)."""


@dataclass(frozen=True, slots=True)
class Drawing:
    """Each is [boxes, 4], in points."""

    rules: Boxes
    """Straight lines across or down the page, with no thickness."""
    shapes: Boxes
    """Every path and shading that is more than a rule."""
    pictures: Boxes

    @classmethod
    def of(cls, page: pdfium.PdfPage) -> "Drawing":
        """On the page as it is displayed."""
        found: dict[str, list[NDArray[Any]]] = {field.name: [np.zeros((0, 4))] for field in fields(cls)}
        count = pdfium_c.FPDFPage_CountObjects(page)
        objects = answers(pdfium_c.FPDFPage_GetObject, address(page.raw), range(count))
        for kind, corners in _drawn(objects, _IDENTITY, _DEEPEST_FORM):
            found[kind].append(corners)
        rules, shapes, pictures = (as_displayed(page, np.concatenate(each)) for each in found.values())
        return cls(thinned(rules[: len(rules) * (len(rules) <= _MOST_RULES)]), shapes, pictures)

    @property
    def across(self) -> Boxes:
        return self.rules.compress(self.rules[:, 1] == self.rules[:, 3], axis=0)

    @property
    def down(self) -> Boxes:
        return self.rules.compress(self.rules[:, 1] != self.rules[:, 3], axis=0)

    def turned(self, width: float, height: float, quarter_turns: int) -> "Drawing":
        parts = (self.rules, self.shapes, self.pictures)
        return Drawing(*(turned(boxes, width, height, quarter_turns) for boxes in parts))


def thinned(rules: Boxes) -> Boxes:
    """Each as the line along its middle."""
    middles = np.tile((rules[:, :2] + rules[:, 2:]) / 2, 2)
    wide = (rules[:, 2] - rules[:, 0] >= rules[:, 3] - rules[:, 1])[:, None]
    return np.where(wide == np.array([True, False] * 2), rules, middles).astype(np.float32)


def _drawn(objects: list[int], outer: Matrix, depth: int) -> Iterator[tuple[str, NDArray[Any]]]:
    """Fields of a `Drawing`, each with some of its boxes, in the page's own coordinates."""
    kinds = np.array(answers(pdfium_c.FPDFPageObj_GetType, objects))
    others = np.flatnonzero(kinds != pdfium_c.FPDF_PAGEOBJ_TEXT)
    if not len(others):
        return
    kinds, objects = kinds[others], [objects[n] for n in others.tolist()]
    bounds = _moved(outputs(pdfium_c.FPDFPageObj_GetBounds, objects, kind="f4", width=4), outer)
    is_form, is_image = kinds == pdfium_c.FPDF_PAGEOBJ_FORM, kinds == pdfium_c.FPDF_PAGEOBJ_IMAGE
    breadths, lengths = np.sort(abs(bounds[:, 2:] - bounds[:, :2])).T
    thin = breadths <= _THICKEST_RULE
    if is_form.sum() > _MOST_FORMS:  # the points of a graph
        is_form &= lengths > _SMALLEST_FRAME
    yield "pictures", bounds[is_image & ~thin]
    yield "shapes", bounds[~is_form & ~is_image & ~thin]
    yield "rules", bounds[~is_form & thin & (lengths > 2 * breadths)]
    if len(objects) <= _MOST_RULES:
        frames = (kinds == pdfium_c.FPDF_PAGEOBJ_PATH) & ~thin & (lengths > _SMALLEST_FRAME)
        yield from (("rules", _rules_in(objects[n], outer)) for n in np.flatnonzero(frames).tolist())
    for form in (objects[n] for n in np.flatnonzero(is_form).tolist() if depth):
        inside = answers(
            pdfium_c.FPDFFormObj_GetObject, form, range(lean(pdfium_c.FPDFFormObj_CountObjects)(form))
        )
        yield from _drawn(inside, _matrix(form) @ outer, depth - 1)


def _rules_in(path: int, outer: Matrix) -> NDArray[Any]:
    """The straight sides of a stroked path, or the thin parts of a filled one."""
    count = lean(pdfium_c.FPDFPath_CountSegments)(path)
    stroked, filled = ctypes.c_int(), ctypes.c_int()
    lean(pdfium_c.FPDFPath_GetDrawMode)(path, ctypes.addressof(filled), ctypes.addressof(stroked))
    if not (0 if stroked.value else _SEGMENTS_OF_A_BOX) < count <= _MOST_SEGMENTS:
        return np.zeros((0, 4))
    segments = answers(pdfium_c.FPDFPath_GetPathSegment, path, range(count))
    kinds = np.array(answers(pdfium_c.FPDFPathSegment_GetType, segments))
    points = outputs(pdfium_c.FPDFPathSegment_GetPoint, segments, kind="f4", width=2)
    points = _moved(points, _matrix(path) @ outer)
    if stroked.value:
        sides = np.hstack([points[:-1], points[1:]])[kinds[1:] == pdfium_c.FPDF_SEGMENT_LINETO]
        return np.compress(abs(sides[:, 2:] - sides[:, :2]).min(axis=1) < _ASKEW, sides, axis=0)
    starts = np.union1d(0, np.flatnonzero(kinds == pdfium_c.FPDF_SEGMENT_MOVETO))
    parts = np.hstack([np.minimum.reduceat(points, starts), np.maximum.reduceat(points, starts)])
    breadths, lengths = np.sort(parts[:, 2:] - parts[:, :2]).T
    return np.compress((breadths <= _THICKEST_RULE) & (lengths > 2 * breadths), parts, axis=0)


def _matrix(item: int) -> Matrix:
    values = outputs(pdfium_c.FPDFPageObj_GetMatrix, [item], kind="f4", width=6, struct=True)
    return np.hstack([values.reshape(3, 2), _IDENTITY[:, 2:]])


def _moved(points: NDArray[Any], matrix: Matrix) -> NDArray[Any]:
    """`points` has any number of x and y pairs in each row."""
    moved: NDArray[Any] = points.reshape(-1, 2) @ matrix[:2, :2] + matrix[2, :2]
    return moved.reshape(points.shape)
