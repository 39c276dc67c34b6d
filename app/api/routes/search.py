from contextlib import suppress
from typing import Annotated

from fastapi import APIRouter, Query
from pydantic import BaseModel, Field

from app.api.dependencies import App, Asker, Caller
from app.api.routes.shelf import MOST_BOOKS, Ids, chosen_books
from app.api.schemas import RectangleView
from app.books.keys import NO_KEYS
from app.errors import NotFoundError
from app.index.book_index import Sentence
from app.search import query
from app.search.excerpts import Excerpt, excerpt_of
from app.search.ranking import rank
from app.tutor.schemas import Citation

router = APIRouter(tags=["search"])

_Sought = Annotated[
    str, Query(min_length=1, max_length=300, description="The words to find. Quotation marks hold a phrase.")
]
_ONLY_SOME = "No page holds all of these words. These pages hold some of them."


class SpanView(BaseModel):
    """Of a page's text, in code points."""

    start: int
    end: int


class Hit(Citation):
    matches: list[SpanView] = Field([], description="What was found within the quote.")
    header_row: str | None = Field(None, description="For a table's row: the table's first row.")

    @classmethod
    def quoting(cls, quote: Sentence, excerpt: Excerpt) -> "Hit":
        hit = cls.of(quote)
        hit.matches = [SpanView(start=start, end=end) for start, end in excerpt.matches]
        hit.header_row = quote.header or None
        return hit


class SearchResults(BaseModel):
    hits: list[Hit] = Field(description="Best first, one to a page. A hints-only book's have no quote.")
    total: int = Field(description="How many pages were found. `offset` reaches the rest.")
    notes: list[str] = Field(
        [], description="Says so if no page holds every word, or quotes are held back for homework."
    )


class PageCount(BaseModel):
    page: int
    count: int


class BookMatches(BaseModel):
    total: int
    pages: list[PageCount] = Field(description="Those on which any match begins, in order.")
    note: str | None = Field(description="Says so while scanned pages have yet to be read.")


class PageMatch(SpanView):
    rectangles: list[RectangleView] = Field(description="Where it is drawn, in a PDF.")


@router.get("/search")
def search_library(
    app: App,
    caller: Asker,
    q: _Sought,
    books: Annotated[Ids | None, Query(max_length=MOST_BOOKS)] = None,
    class_id: str | None = None,
    limit: Annotated[int, Query(ge=1, le=100)] = 20,
    offset: Annotated[int, Query(ge=0, lt=2**31)] = 0,
) -> SearchResults:
    """The pages of the caller's books that hold some words. No model is asked."""
    core, chosen = app.core, chosen_books(app, caller, books, class_id)
    ranking = rank(core.word_index, chosen, query.Query.parse(q), slice(offset, offset + limit))
    unquoted, closed = core.class_books.hints_only_ids(caller.id), core.class_books.closed_keys(caller.id)
    hits, notes = [], [_ONLY_SOME] * ranking.is_loosened
    for book, number in ranking.pages:
        with suppress(NotFoundError):  # The book was removed, or read again, just now.
            page, keys = core.library.page(book.id, number), closed.get(book.id, NO_KEYS)
            excerpt = excerpt_of(page, ranking.query)
            quote, hit = Sentence.of(page, excerpt.start, excerpt.end), Hit.of_page(page.page, page.label)
            if book.id not in unquoted:
                if keys.hides_hit(quote, q):
                    notes.append(keys.note)
                else:
                    hit = Hit.quoting(quote, excerpt)
            hit.book_id, hit.book_title = book.id, book.title
            hits.append(hit)
    return SearchResults(hits=hits, total=ranking.total, notes=list(dict.fromkeys(notes)))


@router.get("/books/{book_id}/matches")
def count_matches(app: App, _: Caller, book_id: str, q: _Sought) -> BookMatches:
    """How often each page holds some characters. In quotation marks, they must be whole words."""
    book = app.core.library.book(book_id)
    counts = app.book_texts.get(book).counts(q)
    pages = [PageCount(page=page, count=count) for page, count in counts.items()]
    return BookMatches(total=sum(counts.values()), pages=pages, note=book.unread_note)


@router.get("/books/{book_id}/pages/{page}/matches")
def list_matches(app: App, _: Caller, book_id: str, page: int, q: _Sought) -> list[PageMatch]:
    """The matches that begin on one page, in order."""
    library = app.core.library
    spans = app.book_texts.get(library.book(book_id)).spans_on(page, q)
    return [
        PageMatch(start=start, end=end, rectangles=[RectangleView.model_validate(each) for each in drawn])
        for (start, end), drawn in zip(spans, library.highlights(book_id, page, spans), strict=True)
    ]
