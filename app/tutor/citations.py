"""Give each quote what it cannot be understood without: a row its header, and a caption its picture."""

from collections.abc import Iterator, Sequence
from contextlib import suppress

from app.books.items import Item
from app.books.shelf import LoadedBook
from app.books.spans import Span
from app.errors import NotFoundError
from app.index.book_index import Sentence
from app.library import text
from app.library.notation import UNREADABLE_FORMULA
from app.library.rows import header_over
from app.library.service import Library
from app.library.tables import Page
from app.tutor.schemas import Citation

_FIGURE_WITHIN_PAGES = 2
_MOST_PICTURES = 2


def citations_of(given: Sequence[Sentence], book: LoadedBook) -> list[Citation]:
    """One for each quote, in order. Headers are added last, so that the others keep their places."""
    quotes, result = list(given), []
    for quote in quotes:  # which grows
        if quote.book_id:
            result.append(Citation.of(quote))
            continue
        page, header = book.index.pages[quote.page - 1], None
        if span := header_over(page.text, quote.end - 1):
            if (heading := Sentence.of(page, *span)) not in quotes:
                quotes.append(heading)
            header = quotes.index(heading)
        picture = _picture_for(quote, book)
        address = picture and f"/v1/books/{book.id}/pictures/{picture}"
        result.append(Citation.of(quote).model_copy(update={"header": header, "picture": address}))
    return result


def pictures_of(quotes: Sequence[Sentence], book: LoadedBook, library: Library) -> tuple[bytes, ...]:
    """The JPEGs of the first few quotes that have one. A picture that is lost is done without."""
    names = dict.fromkeys(filter(None, (_picture_for(quote, book) for quote in quotes if not quote.book_id)))
    pictures = []
    for name in list(names)[:_MOST_PICTURES]:
        with suppress(NotFoundError):
            pictures.append(library.picture(book.id, name).read_bytes())
    return tuple(pictures)


def _picture_for(quote: Sentence, book: LoadedBook) -> str | None:
    """The name of the picture that a quote is part of or leads up to, or of a figure that it names."""
    pages = book.index.pages
    page, end = pages[quote.page - 1], quote.end
    following = page.text[end + 1 :].partition("\n")[0]
    if UNREADABLE_FORMULA in following and not text.ends_sentence(quote.text):
        end += len(following) + 1
    if own := next(_pictures(page, quote.start, end), None):
        return own
    near = range(
        max(1, quote.page - _FIGURE_WITHIN_PAGES), min(len(pages), quote.page + _FIGURE_WITHIN_PAGES) + 1
    )
    for item in (item for item in Item.named_in(quote.text) if item.noun == "figure"):
        for n in item.pieces(book.layout, book.layout.of_span(Span(near)))[:1]:
            caption = book.layout.pieces[n].quote
            return next(_pictures(pages[caption.page - 1], caption.start, caption.end), None)
    return None


def _pictures(page: Page, start: int, end: int) -> Iterator[str]:
    return (m["picture"] for m in page.marks if m.get("picture") and m["start"] < end and start < m["end"])
