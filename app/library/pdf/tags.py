"""The headings and tables that a tagged PDF declares on a page. Word and browsers write such tags."""

import ctypes
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

import pypdfium2 as pdfium
import pypdfium2.raw as pdfium_c

from app.library.pdf.native import address, answers, lean

_HEADING = re.compile(r"H([1-6])")
_DEEPEST = 40
_LONGEST_NAME = 64
_WIDEST_SPAN = 100


class TaggedHeading(NamedTuple):
    number: int
    """Tells it from the page's others."""
    level: int


class TaggedCell(NamedTuple):
    contents: list[int]
    rows: int = 1
    columns: int = 1
    is_heading: bool = False


@dataclass
class Tags:
    headings: dict[int | None, TaggedHeading] = field(default_factory=dict)
    """By the number of each piece of content that is in one."""
    tables: list[list[list[TaggedCell]]] = field(default_factory=list)
    """Each is its rows, and comes before any that is within it."""

    @classmethod
    def of(cls, page: pdfium.PdfPage) -> "Tags":
        tags = cls()
        if tree := lean(pdfium_c.FPDF_StructTree_GetForPage)(address(page.raw)):
            try:
                count = lean(pdfium_c.FPDF_StructTree_CountChildren)(tree)
                for root in answers(pdfium_c.FPDF_StructTree_GetChildAtIndex, tree, range(count)):
                    tags._read(root, _DEEPEST)
            finally:
                lean(pdfium_c.FPDF_StructTree_Close)(tree)
        return tags

    def _read(self, element: int | None, depth: int) -> None:
        if not (element and depth):
            return
        kind = _kind(element)
        if heading := _HEADING.fullmatch(kind):
            self.headings |= dict.fromkeys(
                _contents(element, depth), TaggedHeading(len(self.headings), int(heading[1]))
            )
            return
        if kind == "Table":
            self.tables.append([[_cell(cell, depth) for cell in _children(row)] for row in _rows(element)])
        for child in _children(element):
            self._read(child, depth - 1)


def _children(element: int) -> list[int | None]:
    """None stands for content, and for an element that has none on this page."""
    count = lean(pdfium_c.FPDF_StructElement_CountChildren)(element)
    return answers(pdfium_c.FPDF_StructElement_GetChildAtIndex, element, range(count))


def _kind(element: int) -> str:
    name = ctypes.create_string_buffer(_LONGEST_NAME)
    lean(pdfium_c.FPDF_StructElement_GetType)(element, ctypes.addressof(name), len(name))
    return name.raw.decode("utf-16-le", "replace").rstrip("\0")


def _contents(element: int, depth: int) -> Iterator[int]:
    for n, child in enumerate(_children(element) if depth else ()):
        if child:
            yield from _contents(child, depth - 1)
        elif (content := lean(pdfium_c.FPDF_StructElement_GetChildMarkedContentID)(element, n)) >= 0:
            yield content


def _rows(table: int) -> Iterator[int]:
    for child in filter(None, _children(table)):
        group = _children(child) if _kind(child) in ("THead", "TBody", "TFoot") else [child]
        yield from (row for row in filter(None, group) if _kind(row) == "TR")


def _cell(element: int | None, depth: int) -> TaggedCell:
    if not element:
        return TaggedCell([])
    rows, columns = _span(element, b"RowSpan"), _span(element, b"ColSpan")
    return TaggedCell(list(_contents(element, depth)), rows, columns, _kind(element) == "TH")


def _span(cell: int, name: bytes) -> int:
    count, number = lean(pdfium_c.FPDF_StructElement_GetAttributeCount)(cell), ctypes.c_float(1)
    for attributes in answers(pdfium_c.FPDF_StructElement_GetAttributeAtIndex, cell, range(count)):
        if attributes and (value := lean(pdfium_c.FPDF_StructElement_Attr_GetValue)(attributes, name)):
            lean(pdfium_c.FPDF_StructElement_Attr_GetNumberValue)(value, ctypes.addressof(number))
    return int(min(max(1, number.value), _WIDEST_SPAN))
