"""Take in the pictures of a book that flows. None is ever fetched: it must be within the file."""

import base64
import io
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from bs4 import Tag
from PIL import Image

from app.clean_text import one_line
from app.errors import UnreadableBookError
from app.library import notation
from app.library.flowing.manuscript import Paragraph, Piece, unread
from app.library.flowing.writing import Writing
from app.library.listings import is_caption
from app.library.marks import Mark
from app.library.reading.document import ReadRequest
from app.library.reading.pictures import PictureReader, save_picture

_FORMATS = ["JPEG", "PNG", "GIF", "WEBP", "BMP", "TIFF"]
# Anything smaller is an ornament, or a letter that the font lacked.
_SMALLEST_PIXELS = (60, 30)
_SHORTEST_DESCRIPTION = 3
_UNREADABLE = (UnreadableBookError, OSError, ValueError, SyntaxError, Image.DecompressionBombError)


@dataclass(frozen=True)
class Illustration:
    name: str
    lines: list[str]
    """The words in it."""


Illustrate = Callable[[str], Illustration | None]
"""From the address that a page gives a picture."""


class UnreadablePictureError(Exception):
    """The file should hold it, and it is missing, damaged or of a kind that is not read."""


class Illustrations:
    def __init__(self, request: ReadRequest) -> None:
        self._workspace = request.workspace
        self.reader = PictureReader(request)

    def embedded(self, address: str) -> Illustration | None:
        """Only a `data:` address gives one."""
        kind, _, data = address.partition(";base64,")
        return self.of(lambda: base64.b64decode(data)) if kind.startswith("data:") else None

    def of(self, content: Callable[[], bytes]) -> Illustration | None:
        """A book is no less readable for a picture that is not."""
        try:
            return self.required(content)
        except UnreadablePictureError:
            return None

    def required(self, content: Callable[[], bytes]) -> Illustration | None:
        """None if it is only an ornament."""
        try:
            picture = Image.open(io.BytesIO(content()), formats=_FORMATS)
            picture.load()
        except _UNREADABLE as error:
            raise UnreadablePictureError from error
        if picture.width < _SMALLEST_PIXELS[0] or picture.height < _SMALLEST_PIXELS[1]:
            return None
        lines = [" ".join(word.text for word in line) for line in self.reader.lines(picture)]
        return Illustration(save_picture(picture, self._workspace), lines)


def write_picture(tag: Tag, illustrate: Illustrate, writing: Writing) -> None:
    address = str(tag.get("src") or tag.get("xlink:href") or tag.get("href", ""))
    described = one_line(str(tag.get("alt", "")))
    try:
        found = illustrate(address)
    except UnreadablePictureError:
        found = None
        if not 0 < len(described) < _SHORTEST_DESCRIPTION:
            writing.add_paragraph(unread("a picture"))
            writing.add(" " * bool(described))
    if found is None and len(described) < _SHORTEST_DESCRIPTION:
        writing.add(described)  # a letter, such as a drop cap
    elif found is None:
        writing.add(notation.picture(described))
    else:
        with writing.marking("picture", picture=found.name):
            writing.add(notation.picture(described))
            for line in found.lines:
                writing.add(f" {line}")


def with_captions_marked(pieces: Sequence[Piece]) -> list[Piece]:
    """A caption stands for the picture before it, or else for the one after."""
    result = list(pieces)
    claimed: set[int] = set()
    for n, piece in enumerate(pieces):
        if isinstance(piece, Paragraph) and is_caption(piece.text) and not _pictures(piece):
            for beside in (m for m in (n - 1, n + 1) if 0 <= m < len(pieces) and m not in claimed):
                if names := _pictures(pieces[beside]):
                    mark = Mark(kind="picture", start=0, end=len(piece.text), picture=names[0])
                    result[n] = replace(piece, marks=(*piece.marks, mark))
                    claimed.add(beside)
                    break
    return result


def _pictures(piece: Piece) -> list[str]:
    return [mark.picture for mark in piece.marks if mark.picture] if isinstance(piece, Paragraph) else []
