"""Read a book that has no fixed layout into a `Document`."""

import re
import sys
from collections.abc import Callable
from contextlib import closing

from app.errors import InvalidInputError, UnreadableBookError
from app.library.flowing.archive import Archive
from app.library.flowing.epub import BYTES_FOR_EACH_PAGE, read_epub
from app.library.flowing.illustrations import Illustrations
from app.library.flowing.manuscript import Manuscript
from app.library.flowing.markdown import read_markdown
from app.library.flowing.paging import PAGE_CHARACTERS, paginate, too_long
from app.library.flowing.typed import read_typed
from app.library.flowing.web_page import read_web_page
from app.library.gaps import GAP_LINE
from app.library.kinds import BookFormat
from app.library.notation import picture
from app.library.plain import decode
from app.library.reading.document import Document, ReadingPausedError, ReadRequest

_MOST_BYTES_FOR_A_CHARACTER = 4
_TERMINAL_COLOUR = re.compile("\x1b\\[[0-9;]*m")
_EMBEDDED_PICTURE = re.compile(rb";base64,[\w+/=]+")
# Old pages leave their tags open, so that each is within the last.
_DEEPEST_CALL = 50_000
# Office's markup is several times as long as an EPUB's.
_OFFICE_MARKUP = 5
_TITLE_ON_ITS_OWN_PAGE = (BookFormat.EPUB, BookFormat.MARKDOWN, BookFormat.TEXT)


def extract_flowing(request: ReadRequest) -> Document:
    sys.setrecursionlimit(max(sys.getrecursionlimit(), _DEEPEST_CALL))
    illustrations = Illustrations(request)
    try:
        manuscript = _read(request, illustrations)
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
        raise UnreadableBookError("The file has no text. If it is all pictures, upload it as a PDF for OCR.")
    return document


def _read(request: ReadRequest, illustrations: Illustrations) -> Manuscript:
    """Word's and PowerPoint's libraries are slow to import, so each is imported only for its format."""
    match request.format:
        case BookFormat.EPUB:
            return read_epub(request, illustrations)
        case BookFormat.WORD:
            from app.library.flowing.word.reader import read_word

            return _from_office(
                "Word file", request, lambda archive: read_word(archive, illustrations, request.max_pages)
            )
        case BookFormat.SLIDES:
            from app.library.flowing.slides.deck import read_slides

            return _from_office(
                "PowerPoint file",
                request,
                lambda archive: read_slides(archive, illustrations, request.max_pages),
            )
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


def _from_office(noun: str, request: ReadRequest, read: Callable[[Archive], Manuscript]) -> Manuscript:
    with closing(
        Archive(request.path, _OFFICE_MARKUP * request.max_pages * BYTES_FOR_EACH_PAGE, noun)
    ) as archive:
        archive.require_room([name for name in archive.names if name.endswith(".xml")])
        try:
            return read(archive)
        except (MemoryError, RecursionError, OSError, ReadingPausedError, UnreadableBookError):
            raise
        except Exception as error:  # The libraries raise whatever a broken part happens to cause.
            raise archive.damaged("a part of it cannot be read") from error


def _text(request: ReadRequest, most_bytes: int) -> str:
    content = request.path.read_bytes()
    if len(content) > most_bytes and len(_EMBEDDED_PICTURE.sub(b"", content)) > most_bytes:
        raise too_long(request.max_pages)
    try:
        text = decode(content, request.encoding).text
    except InvalidInputError as error:
        raise UnreadableBookError(f"{error} Then upload that, or name its encoding.") from error
    return _TERMINAL_COLOUR.sub("", text).replace("\0", "")
