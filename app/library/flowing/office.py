"""Open a Word or PowerPoint file for its reader, through LibreOffice if it is in another office format."""

from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from app.errors import UnreadableBookError
from app.library.flowing.archive import Archive
from app.library.flowing.epub import BYTES_FOR_EACH_PAGE
from app.library.flowing.illustrations import Illustrations
from app.library.flowing.manuscript import Manuscript
from app.library.flowing.slides.deck import read_slides
from app.library.flowing.word.reader import read_word
from app.library.kinds import CONVERTED, NEEDS_LIBREOFFICE, BookFormat
from app.library.reading.document import ReadingPausedError, ReadRequest

_READERS = {BookFormat.WORD: ("Word file", read_word), BookFormat.SLIDES: ("PowerPoint file", read_slides)}
# Office's markup is several times as long as an EPUB's.
_OFFICE_MARKUP = 5


def read_office(request: ReadRequest, illustrations: Illustrations, deadline: float) -> Manuscript:
    noun, read = _READERS[CONVERTED.get(request.format, request.format)]
    budget_bytes = _OFFICE_MARKUP * request.max_pages * BYTES_FOR_EACH_PAGE
    with _as_open_xml(request, deadline) as path, closing(Archive(path, budget_bytes, noun)) as archive:
        archive.require_room([name for name in archive.names if name.endswith(".xml")])
        try:
            return read(archive, illustrations, request.max_pages)
        except (MemoryError, RecursionError, OSError, ReadingPausedError, UnreadableBookError):
            raise
        except Exception as error:  # The libraries raise whatever a broken part happens to cause.
            raise archive.damaged("a part of it cannot be read") from error


@contextmanager
def _as_open_xml(request: ReadRequest, deadline: float) -> Iterator[Path]:
    if (wanted := CONVERTED.get(request.format)) is None:
        yield request.path
        return
    if request.libreoffice is None:
        raise UnreadableBookError(
            f"{NEEDS_LIBREOFFICE}, which this server does not have or cannot use. Save the file as .{wanted} "
            "and upload that, or install LibreOffice and restart the server."
        )
    from app.library.reading.libreoffice import ConversionError, converted

    try:
        with converted(request.libreoffice, request, wanted, deadline) as path:
            yield path
    except ConversionError as error:
        raise UnreadableBookError(
            f"LibreOffice {error}. Save the file as .{wanted}, without a password, and upload that."
        ) from error
