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


def titled(pieces: list[Piece], title: str | None) -> Manuscript:
    """An opening heading above all the others is the book's title, and those under it are the chapters."""
    headings = [piece for piece in pieces if isinstance(piece, SectionStart)]
    if (
        headings
        and pieces[0] is headings[0]
        and all(other.level > headings[0].level for other in headings[1:])
    ):
        return Manuscript(pieces[1:], title or headings[0].title)
    return Manuscript(pieces, title)
