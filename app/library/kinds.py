"""What a book's file can be, and what a page can turn out to be."""

from enum import StrEnum

ENGLISH = "en"


class BookFormat(StrEnum):
    PDF = "pdf"
    EPUB = "epub"
    MARKDOWN = "markdown"
    TEXT = "text"
    WORD = "docx"
    SLIDES = "pptx"
    HTML = "html"
    OLD_WORD = "doc"
    OLD_SLIDES = "ppt"
    OPEN_TEXT = "odt"
    OPEN_SLIDES = "odp"
    RICH_TEXT = "rtf"


CONVERTED = {
    BookFormat.OLD_WORD: BookFormat.WORD,
    BookFormat.OPEN_TEXT: BookFormat.WORD,
    BookFormat.RICH_TEXT: BookFormat.WORD,
    BookFormat.OLD_SLIDES: BookFormat.SLIDES,
    BookFormat.OPEN_SLIDES: BookFormat.SLIDES,
}
"""What LibreOffice turns each of these into, for it to be read."""


class Verdict(StrEnum):
    """What the file holds for a page, whether or not OCR then read it."""

    TEXT = "text"
    SCANNED = "scanned"
    """A picture, with no text layer to speak of."""
    GARBLED = "garbled"
    """A text layer that does not spell what the page shows."""
    BLANK = "blank"


LOCKED = "The PDF is encrypted"
"""Begins the error of a book that needs its password."""
NEEDS_LIBREOFFICE = "This format is read with LibreOffice"
"""Begins the error of a book that is tried again once that is there."""
