"""Tell an upload's format by its first bytes and its name, without parsing it."""

import re
from pathlib import PurePath
from typing import BinaryIO

from app.errors import UnreadableBookError
from app.library.kinds import BookFormat

_HEADER_BYTES = 1024  # A PDF may have this much before its signature.
_PDF, _ZIP, _EPUB = b"%PDF-", b"PK\x03\x04", b"application/epub+zip"
_BY_SUFFIX = {
    ".md": BookFormat.MARKDOWN,
    ".markdown": BookFormat.MARKDOWN,
    ".txt": BookFormat.TEXT,
    ".text": BookFormat.TEXT,
    ".html": BookFormat.HTML,
    ".htm": BookFormat.HTML,
    ".xhtml": BookFormat.HTML,
}
_ZIPPED = {".epub": BookFormat.EPUB, ".docx": BookFormat.WORD}
_ZIPPED |= dict.fromkeys((".pptx", ".pptm", ".ppsx", ".ppsm", ".potx"), BookFormat.SLIDES)
_OLD_OFFICE = b"\xd0\xcf\x11\xe0"
_SUFFIX = re.compile(r"\.(pdf|epub|md|markdown|txt|text|docx|pptx|x?html?)$", re.IGNORECASE)


def detect_format(upload: BinaryIO, filename: str) -> BookFormat:
    upload.seek(0)
    head = upload.read(_HEADER_BYTES)
    upload.seek(0)
    suffix = PurePath(filename).suffix.lower()
    if not head:
        raise UnreadableBookError("The file is empty. Check that it was saved or downloaded in full.")
    if head.startswith(_PDF) or (_PDF in head and suffix not in _BY_SUFFIX):
        return BookFormat.PDF
    if head.startswith(_ZIP) and (_EPUB in head or suffix in _ZIPPED):
        return BookFormat.EPUB if _EPUB in head else _ZIPPED[suffix]
    if head.startswith(_OLD_OFFICE):
        raise UnreadableBookError(
            "The file is in an old Office format, or has a password. "
            "Save it as .docx or .pptx without one, and upload that."
        )
    if suffix in _BY_SUFFIX and not head.startswith(_ZIP):
        return _BY_SUFFIX[suffix]
    raise UnreadableBookError(
        "The file is not a PDF or an EPUB, nor a Word, PowerPoint, HTML or text file with a name that "
        "ends in .docx, .pptx, .html, .md or .txt. "
        "Export or print it as one of these, and upload that."
    )


def without_suffix(filename: str) -> str:
    return _SUFFIX.sub("", filename)
