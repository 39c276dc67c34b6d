"""The scope's whole text is the cached prefix."""

from app.decoders.protocol import Prefix
from app.tutor.book.shelf import LoadedBook
from app.tutor.methods.guided import prompts


def prefix(book: LoadedBook, pages: range) -> Prefix:
    return Prefix(book.id, prompts.opening("".join(page.running_text for page in book.pages(pages))))
