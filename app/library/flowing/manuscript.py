"""What every flowing format is read into."""

from dataclasses import dataclass, field

from app.library import notation
from app.library.marks import Mark


@dataclass(frozen=True)
class Paragraph:
    """Also a heading, a list item, a table's row or a listing: whatever starts on a new line."""

    text: str
    marks: tuple[Mark, ...] = ()


@dataclass(frozen=True)
class SectionStart:
    title: str
    level: int


@dataclass(frozen=True)
class PageStart:
    """Where a page of the printed edition starts."""

    label: str | None


Piece = Paragraph | SectionStart | PageStart


@dataclass(frozen=True)
class Manuscript:
    pieces: list[Piece]
    title: str | None = None
    warnings: list[str] = field(default_factory=list)


def unread(what: str) -> Paragraph:
    """The trace of a part that could not be read."""
    text = notation.unread(what)
    return Paragraph(text, (Mark(kind="unread", start=0, end=len(text)),))


def opening_title(pieces: list[Piece]) -> str | None:
    """An opening heading above all the others names the book, and those under it are the chapters."""
    if not pieces or not isinstance(first := pieces[0], SectionStart):
        return None
    levels = (piece.level for piece in pieces[1:] if isinstance(piece, SectionStart))
    return first.title if all(level > first.level for level in levels) else None
