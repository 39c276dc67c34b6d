"""A file of another kind within a Word file (`w:altChunk`), which Word converts when it opens that."""

import email
import re
from email.message import Message

from app.errors import InvalidInputError
from app.library.flowing.illustrations import Illustration, Illustrations
from app.library.flowing.manuscript import Paragraph, Piece, unread
from app.library.flowing.markup import Surroundings, parse, read_page
from app.library.flowing.typed import read_typed
from app.library.plain import decode_page

UNREAD = unread("an inserted file")

_WEB_ARCHIVE = re.compile(rb"^mime-version:", re.IGNORECASE | re.MULTILINE)
_HTML = re.compile(r"<(?:html|body|p|div|table|h\d|[uo]l|span|br|b|i)[\s/>]", re.IGNORECASE)
_OTHER_MARKUP = ("{\\rtf", "<?xml")
_HEADER_BYTES = 1000


def read_import(content: bytes, illustrations: Illustrations) -> list[Piece]:
    """Programs name these parts anyhow, so each is known by its content."""
    try:
        if _WEB_ARCHIVE.search(content[:_HEADER_BYTES]):
            return _web_archive(content, illustrations)
        text = decode_page(content).text
    except InvalidInputError:
        return [UNREAD]
    if _HTML.search(text):
        return read_page(parse(text), Surroundings(illustrate=illustrations.embedded))
    if text.lstrip().startswith(_OTHER_MARKUP):
        return [UNREAD]
    return [piece for piece in read_typed(text).pieces if isinstance(piece, Paragraph)]


def _web_archive(content: bytes, illustrations: Illustrations) -> list[Piece]:
    parts = [part for part in email.message_from_bytes(content.lstrip()).walk() if not part.is_multipart()]
    page = next((part for part in parts if part.get_content_type() == "text/html"), None)
    if page is None:
        return [UNREAD]
    files = {str(part.get("Content-Location")): part for part in parts}

    def illustrate(address: str) -> Illustration | None:
        return (
            illustrations.of(lambda: _body(files[address]))
            if address in files
            else illustrations.embedded(address)
        )

    text = decode_page(_body(page), page.get_content_charset()).text
    return read_page(parse(text), Surroundings(illustrate=illustrate))


def _body(part: Message) -> bytes:
    body = part.get_payload(decode=True)
    return body if isinstance(body, bytes) else b""
