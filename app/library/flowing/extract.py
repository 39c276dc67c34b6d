"""Read a book that has no fixed layout into a `Document`."""

import re
import sys
import time

from app.errors import InvalidInputError, UnreadableBookError
from app.library.flowing.epub import BYTES_FOR_EACH_PAGE, read_epub
from app.library.flowing.illustrations import Illustrations
from app.library.flowing.manuscript import Manuscript, PageStart
from app.library.flowing.markdown import read_markdown
from app.library.flowing.paging import PAGE_CHARACTERS, paginate, too_long
from app.library.flowing.typed import read_typed
from app.library.flowing.web_page import read_web_page
from app.library.gaps import GAP_LINE
from app.library.kinds import CONVERTED, BookFormat
from app.library.notation import picture, unread_parts
from app.library.plain import decode, decode_page
from app.library.reading.document import Document, ReadingPausedError, ReadRequest

_MOST_BYTES_FOR_A_CHARACTER = 4
_TERMINAL_COLOUR = re.compile("\x1b\\[[0-9;]*m")
_EMBEDDED_PICTURE = re.compile(rb";base64,[\w+/=]+")
# Old pages leave their tags open, so that each is within the last.
_DEEPEST_CALL = 50_000
# The rest is for reading what LibreOffice made, or for sending the book without its slides' pictures.
_LIBREOFFICE_SHARE_OF_TIME = 0.75
_TITLE_ON_ITS_OWN_PAGE = (BookFormat.EPUB, BookFormat.MARKDOWN, BookFormat.TEXT)


def extract_flowing(request: ReadRequest) -> Document:
    sys.setrecursionlimit(max(sys.getrecursionlimit(), _DEEPEST_CALL))
    deadline = time.monotonic() + _LIBREOFFICE_SHARE_OF_TIME * request.timeout_s
    read_as, illustrations = CONVERTED.get(request.format, request.format), Illustrations(request)
    try:
        manuscript = _read(request, read_as, illustrations, deadline)
    except RecursionError as error:
        raise UnreadableBookError(
            "The file's markup is nested too deeply. Print it as a PDF, and upload that."
        ) from error
    pages, outline = paginate(
        manuscript.pieces, request.max_pages, title_page=request.format in _TITLE_ON_ITS_OWN_PAGE
    )
    document = Document(title=manuscript.title, pages=pages, outline=outline, warnings=manuscript.warnings)
    has_text = any(GAP_LINE.sub("", page.text).replace(picture(""), "").strip() for page in pages)
    if illustrations.reader.is_behind:
        raise ReadingPausedError(document.model_copy(update={"pages_read": 0}) if has_text else None)
    if not has_text:
        raise _has_no_text(document)
    if read_as == BookFormat.SLIDES and request.libreoffice:
        from app.library.flowing.slides.drawn import draw_slides

        labels = [piece.label for piece in manuscript.pieces if isinstance(piece, PageStart)]
        draw_slides(document, labels, request.libreoffice, request, deadline)
    return document


def _read(
    request: ReadRequest, read_as: BookFormat, illustrations: Illustrations, deadline: float
) -> Manuscript:
    """Each book pays for the process's start, so Office's readers are imported only for its files."""
    match read_as:
        case BookFormat.EPUB:
            return read_epub(request, illustrations)
        case BookFormat.WORD | BookFormat.SLIDES:
            from app.library.flowing.office import read_office

            return read_office(request, illustrations, deadline)
        case BookFormat.HTML:
            return read_web_page(
                _text(request, request.max_pages * BYTES_FOR_EACH_PAGE), illustrations.embedded
            )
    text = _text(request, request.max_pages * PAGE_CHARACTERS * _MOST_BYTES_FOR_A_CHARACTER)
    return (
        read_markdown(text, illustrations.embedded)
        if request.format == BookFormat.MARKDOWN
        else read_typed(text)
    )


def _has_no_text(document: Document) -> UnreadableBookError:
    gaps = dict.fromkeys(what for page in document.pages for what in unread_parts(page.text))
    only = f", only what cannot: {', '.join(gaps)}" if gaps else ""
    return UnreadableBookError(
        f"The file has no text that can be read{only}. If it is all pictures, or is a web page that a "
        "script fills, print it as a PDF and upload that."
    )


def _text(request: ReadRequest, most_bytes: int) -> str:
    content = request.path.read_bytes()
    if len(content) > most_bytes and len(_EMBEDDED_PICTURE.sub(b"", content)) > most_bytes:
        raise too_long(request.max_pages)
    try:
        text = (decode_page if request.format == BookFormat.HTML else decode)(content, request.encoding).text
    except InvalidInputError as error:
        raise UnreadableBookError(f"{error} Then upload that, or name its encoding.") from error
    return _TERMINAL_COLOUR.sub("", text).replace("\0", "")
