"""Title, page labels and outline. A fault in any of them costs that part alone, and a warning."""

import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import Any, BinaryIO, TypeVar

from pypdf import PageObject, PdfReader
from pypdf.errors import PyPdfError
from pypdf.generic import Destination

from app.clean_text import one_line
from app.library.page_labels import page_label
from app.library.reading.heading_lines import Point
from app.library.reading.outline import Opening

T = TypeVar("T")

_PLACEHOLDER_TITLE = re.compile(
    r"|untitled( document)?|\(anonymous\)|unknown|microsoft word - .*|.*\.(docx?|dvi|indd|pdf|qxd|tex)",
    re.IGNORECASE,
)
# PowerPoint and Impress give every slide a bookmark, whether or not it has a title.
_SLIDE_NUMBER = re.compile(r"^(?:Slide|Folie|Diapositive|Diapositiva) \d+(?:: |$)")


@dataclass
class Structure:
    title: str | None = None
    labels: list[str] | None = None
    bookmarks: list[Opening] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    all_bookmarks: list[Opening] = field(default_factory=list)
    """With those that lead nowhere, whose page is 0."""
    layered: bool = False
    """Whether it has optional content, which may be switched off."""


def read_structure(file: BinaryIO, password: str | None, page_count: int) -> Structure:
    structure = Structure()

    def attempt(part: str, read: Callable[[], T]) -> T | None:
        try:
            return read()
        except MemoryError:
            raise
        except Exception:
            structure.warnings.append(f"The file's {part} could not be read, so it was left out.")
            return None

    reader = attempt("table of contents and page labels", lambda: _open(file, password))
    if reader is not None:
        structure.title = attempt("title", lambda: _title(reader))
        structure.labels = attempt("list of page labels", lambda: _labels(reader, page_count))
        marks = attempt("outline", lambda: list(_bookmarks(reader, reader.outline, level=1))) or []
        structure.bookmarks = [mark for mark in marks if 0 < mark.page <= page_count]
        structure.all_bookmarks = [m if m.page <= page_count else replace(m, page=0) for m in marks]
        structure.layered = bool(attempt("list of layers", lambda: "/OCProperties" in reader.root_object))
    return structure


def _open(file: BinaryIO, password: str | None) -> PdfReader:
    reader = PdfReader(file)
    if reader.is_encrypted and not reader.decrypt(password or ""):
        reader.decrypt("")
    return reader


def _title(reader: PdfReader) -> str | None:
    title = one_line(str(reader.metadata and reader.metadata.title or ""))  # noqa: RUF021
    return None if _PLACEHOLDER_TITLE.fullmatch(title) else title


def _labels(reader: PdfReader, page_count: int) -> list[str] | None:
    """None unless the labels say more than the pages' positions do."""
    if "/PageLabels" not in reader.root_object:
        return None
    labels = [page_label(label) or "" for label in reader.page_labels]
    if len(labels) != page_count:
        raise ValueError("the labels do not match the pages")
    return None if labels == [str(n + 1) for n in range(page_count)] else labels


def _bookmarks(reader: PdfReader, items: list[Any], level: int) -> Iterator[Opening]:
    """One that leads nowhere costs the others nothing."""
    for item in items:
        if isinstance(item, list):
            yield from _bookmarks(reader, item, level + 1)
            continue
        page, point = 0, None
        with suppress(PyPdfError, LookupError, TypeError, ValueError, AttributeError):
            if (index := reader.get_destination_page_number(item)) is not None:
                page = index + 1
                point = _point(item, reader.pages[index])
        title = one_line(str(item.title or "")) or "Untitled"
        if title := _SLIDE_NUMBER.sub("", title):
            yield Opening(title, level, page, point=point)


def _point(destination: Destination, page: PageObject) -> Point | None:
    """Some programs write a top of 0 for "anywhere"."""
    left, top, box = destination.left, destination.top, page.cropbox
    if page.rotation or not isinstance(top, int | float) or top <= box.bottom or 0 in (box.width, box.height):
        return None
    x = (left - box.left) / box.width if isinstance(left, int | float) else 0.0
    return Point(x, (box.top - top) / box.height)
