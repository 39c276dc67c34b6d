"""Read a PDF into a `Document`. Call it only in a process of its own: see `sandbox`."""

import mmap
from collections.abc import Callable, Sequence
from contextlib import closing
from itertools import groupby
from pathlib import Path

import pypdfium2 as pdfium
import pypdfium2.raw as pdfium_c

from app.errors import UnreadableBookError
from app.library.pdf.document import Document, PageText, ReadRequest
from app.library.pdf.lines import clean_lines, reflow, vocabulary
from app.library.pdf.margins import strip_margins
from app.library.pdf.structure import read_structure

_OCR_CURE = "Run it through an OCR tool such as OCRmyPDF, and upload the result."
_RANGES_SHOWN = 12


def extract(request: ReadRequest, report: Callable[[float], None]) -> Document:
    _check_complete(request.path)
    raw_pages: list[str] = []
    pictures: list[int] = []
    broken: list[int] = []
    with closing(_open(request.path, request.password)) as pdf:
        count = len(pdf)
        if count > request.max_pages:
            raise UnreadableBookError(
                f"The PDF has {count:,} pages, over the limit of {request.max_pages:,}. "
                "Split it, or raise BOOKWARM_MAX_PAGES."
            )
        for index in range(count):
            try:
                raw, has_content = _read_page(pdf, index)
            except pdfium.PdfiumError:
                raw, has_content = "", False
                broken.append(index + 1)
            if has_content and not raw.strip():
                pictures.append(index + 1)
            raw_pages.append(raw)
            report(0.8 * (index + 1) / count)

    words = vocabulary(raw_pages)
    bodies = strip_margins([clean_lines(raw, words) for raw in raw_pages])
    if not any(body.lines for body in bodies):
        cause = f"it is probably a scan. {_OCR_CURE}" if pictures else "its pages are blank or damaged."
        raise UnreadableBookError(f"The PDF has no text: {cause}")

    with request.path.open("rb") as file:
        structure = read_structure(file, request.password, count)
    labels: Sequence[str | None] = structure.labels or [body.printed_number for body in bodies]
    pages = [
        PageText(label=label or str(index + 1), text=reflow(body.lines))
        for index, (label, body) in enumerate(zip(labels, bodies, strict=True))
    ]
    warnings = structure.warnings
    if pictures:
        warnings.append(
            f"Only pictures were found on {_name_pages(pictures)}. If the file is a scan: {_OCR_CURE}"
        )
    if broken:
        warnings.append(
            f"The file is damaged on {_name_pages(broken)}. Upload a fresh copy to include all of it."
        )
    return Document(title=structure.title, pages=pages, outline=structure.outline, warnings=warnings)


def _check_complete(path: Path) -> None:
    """PDFium would rebuild what it can of a cut file, and pass off part of the book as all of it."""
    with path.open("rb") as file, mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as data:
        end = max(data.rfind(b"%%EOF"), data.rfind(b"startxref"))
        if end < 0 or data.find(b" 0 obj", end) >= 0:
            raise UnreadableBookError(
                "The PDF is truncated: its end is missing. Download or export it again, and upload that."
            )


def _open(path: Path, password: str | None) -> pdfium.PdfDocument:
    # A password that the file does not need is no reason to refuse it.
    for attempt in dict.fromkeys([password, None]):
        try:
            return pdfium.PdfDocument(path, password=attempt)
        except pdfium.PdfiumError as error:
            code = error.err_code
    if code == pdfium_c.FPDF_ERR_PASSWORD:
        fault = "the password given is wrong" if password else "no password was given"
        raise UnreadableBookError(f"The PDF is encrypted and {fault}. Upload it again with its password.")
    if code == pdfium_c.FPDF_ERR_SECURITY:
        raise UnreadableBookError("The PDF is locked by DRM or a certificate. Upload an unprotected copy.")
    raise UnreadableBookError("The PDF is damaged or has no pages. Export it again, and upload that.")


def _read_page(pdf: pdfium.PdfDocument, index: int) -> tuple[str, bool]:
    """The page's text, and whether anything at all is drawn on it."""
    with closing(pdf[index]) as page, closing(page.get_textpage()) as text:
        return text.get_text_range(), pdfium_c.FPDFPage_CountObjects(page) > 0


def _name_pages(pages: list[int]) -> str:
    """[1, 2, 3, 7] becomes "pages 1-3, 7"."""
    runs = [[page for _, page in run] for _, run in groupby(enumerate(pages), lambda pair: pair[1] - pair[0])]
    names = [f"{run[0]}-{run[-1]}" if len(run) > 1 else str(run[0]) for run in runs]
    rest = sum(map(len, runs[_RANGES_SHOWN:]))
    listed = ", ".join(names[:_RANGES_SHOWN]) + (f" and {rest} more" if rest else "")
    return f"page {listed}" if len(pages) == 1 else f"pages {listed}"
