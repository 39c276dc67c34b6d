"""The scope's whole text is the cached prefix."""

from app.decoders.protocol import Prefix
from app.tutor import prompts
from app.tutor.shelf import LoadedBook


def prefix(book: LoadedBook, pages: range) -> Prefix:
    return Prefix(book.id, prompts.opening("".join(page.running_text for page in book.pages(pages))))
