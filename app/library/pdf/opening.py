"""Open a PDF, or say why it cannot be."""

import mmap
from pathlib import Path

import pypdfium2 as pdfium
import pypdfium2.raw as pdfium_c

from app.errors import UnreadableBookError
from app.library.kinds import LOCKED
from app.library.reading.document import UNLOCKED, ReadRequest


def open_pdf(request: ReadRequest) -> pdfium.PdfDocument:
    _check_complete(request.path)
    pdf = _open(request)
    if (count := len(pdf)) > request.max_pages:
        pdf.close()
        raise UnreadableBookError(
            f"The PDF has {count:,} pages, over the limit of {request.max_pages:,}. "
            "Split it, or raise BOOKWARM_MAX_PAGES."
        )
    return pdf


def _check_complete(path: Path) -> None:
    """PDFium would rebuild what it can of a cut file, and pass off part of the book as all of it."""
    with path.open("rb") as file, mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as data:
        end = max(data.rfind(b"%%EOF"), data.rfind(b"startxref"))
        if end < 0 or data.find(b" 0 obj", end) >= 0:
            raise UnreadableBookError(
                "The PDF is truncated: its end is missing. Download or export it again, and upload that."
            )


def _open(request: ReadRequest) -> pdfium.PdfDocument:
    # A password that the file does not need is no reason to refuse it.
    for password in dict.fromkeys([None, request.password]):
        try:
            pdf = pdfium.PdfDocument(request.path, password=password)
        except pdfium.PdfiumError as error:
            code = error.err_code
        else:
            if password:
                _save_unlocked(pdf, request.workspace)
            return pdf
    if code == pdfium_c.FPDF_ERR_PASSWORD:
        fault = "the password given is wrong" if request.password else "no password was given"
        raise UnreadableBookError(f"{LOCKED} and {fault}. Give its password, and it will be read.")
    if code == pdfium_c.FPDF_ERR_SECURITY:
        raise UnreadableBookError("The PDF is locked by DRM or a certificate. Upload an unprotected copy.")
    raise UnreadableBookError("The PDF is damaged or has no pages. Export it again, and upload that.")


def _save_unlocked(pdf: pdfium.PdfDocument, workspace: Path) -> None:
    """Learners are shown the file, and are not told its password."""
    if not (workspace / UNLOCKED).exists():
        draft = workspace / f"{UNLOCKED}.draft"
        pdf.save(draft, flags=pdfium_c.FPDF_REMOVE_SECURITY)
        draft.replace(workspace / UNLOCKED)
