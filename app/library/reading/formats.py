"""Tell an upload's format by its first bytes and its name, without parsing it."""

from pathlib import PurePath
from typing import BinaryIO

from app.errors import UnreadableBookError
from app.library.kinds import BookFormat

_HEADER_BYTES = 1024  # A PDF may have this much before its signature.
_PDF, _ZIP, _RTF, _OLD_OFFICE = b"%PDF-", b"PK\x03\x04", b"{\\rtf", b"\xd0\xcf\x11\xe0"
_BY_SUFFIX = {
    ".md": BookFormat.MARKDOWN,
    ".markdown": BookFormat.MARKDOWN,
    ".txt": BookFormat.TEXT,
    ".text": BookFormat.TEXT,
    ".html": BookFormat.HTML,
    ".htm": BookFormat.HTML,
    ".xhtml": BookFormat.HTML,
}
_OLD = {".doc": BookFormat.OLD_WORD, ".ppt": BookFormat.OLD_SLIDES, ".pps": BookFormat.OLD_SLIDES}
# These formats name themselves in their zip file's first member.
_BY_MEDIA_TYPE = {
    b"application/epub+zip": BookFormat.EPUB,
    b"application/vnd.oasis.opendocument.text": BookFormat.OPEN_TEXT,
    b"application/vnd.oasis.opendocument.presentation": BookFormat.OPEN_SLIDES,
}
_ZIPPED = {".epub": BookFormat.EPUB, ".odt": BookFormat.OPEN_TEXT, ".odp": BookFormat.OPEN_SLIDES}
_ZIPPED |= dict.fromkeys((".docx", ".docm", ".dotx", ".doc"), BookFormat.WORD)
_ZIPPED |= dict.fromkeys((".pptx", ".pptm", ".ppsx", ".ppsm", ".potx", ".ppt", ".pps"), BookFormat.SLIDES)
_SUFFIXES = {".pdf", ".rtf", *_BY_SUFFIX, *_ZIPPED}


def detect_format(upload: BinaryIO, filename: str) -> BookFormat:
    upload.seek(0)
    head = upload.read(_HEADER_BYTES)
    upload.seek(0)
    suffix = PurePath(filename).suffix.lower()
    if not head:
        raise UnreadableBookError("The file is empty. Check that it was saved or downloaded in full.")
    if head.startswith(_PDF) or (_PDF in head and suffix not in _BY_SUFFIX):
        return BookFormat.PDF
    if head.startswith(_RTF):
        return BookFormat.RICH_TEXT
    if head.startswith(_ZIP):
        named = (book_format for media_type, book_format in _BY_MEDIA_TYPE.items() if media_type in head)
        if found := next(named, _ZIPPED.get(suffix)):
            return found
    elif head.startswith(_OLD_OFFICE):
        if suffix in _OLD:
            return _OLD[suffix]
        if suffix in _ZIPPED:  # Office keeps an encrypted file in its old container.
            raise UnreadableBookError(
                "The file has a password, or is in an old Office format under a new name. "
                "Save it as .docx or .pptx without a password, and upload that."
            )
    elif suffix in _BY_SUFFIX:
        return _BY_SUFFIX[suffix]
    raise UnreadableBookError(
        "The file is not a PDF or an EPUB, nor a document, a presentation, a web page or a text file with a "
        "name that ends in .docx, .doc, .odt, .rtf, .pptx, .ppt, .odp, .html, .md or .txt. "
        "Export or print it as one of these, and upload that."
    )


def without_suffix(filename: str) -> str:
    stem, dot, suffix = filename.rpartition(".")
    return stem if (dot + suffix).lower() in _SUFFIXES else filename
