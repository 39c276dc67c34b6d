"""The scope's whole text is the cached prefix."""

from app.books.shelf import LoadedBook
from app.decoders.protocol import Prefix
from app.tutor.methods.framing import Framing
from app.tutor.methods.guided import prompts


def prefix(book: LoadedBook, pages: range, framing: Framing = prompts.FRAMING) -> Prefix:
    return Prefix(book.id, framing.opening("".join(map(framing.page_text, book.pages(pages)))))
