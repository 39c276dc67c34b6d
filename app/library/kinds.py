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
