"""Replies that the book's text and outline give exactly, so that no method asks its decoder for them."""

import re

from app.books.shelf import LoadedBook
from app.index.book_index import Sentence
from app.index.words import terms
from app.tutor.methods import placing
from app.tutor.methods.listing import listing
from app.tutor.methods.protocol import Ready
from app.tutor.query import about_book
from app.tutor.query.inquiry import Inquiry
from app.tutor.query.whereabouts import Asks
from app.tutor.query.wording import is_courtesy
from app.tutor.schemas import Citation

_MOST_PAGES_NAMED = 12
_MOST_QUOTES = 3
_HINTS_ONLY = "Your teacher allows hints only for this book. Ask a question for a hint, or open Practise."


def looked_up(inquiry: Inquiry, book: LoadedBook) -> Ready | None:
    if inquiry.missing and (inquiry.task != "question" or not inquiry.has_subject):
        return Ready(f"I could not find {inquiry.missing} in this book. Ask me to list the chapters.")
    if inquiry.task == "contents":
        return listing(inquiry, book.index.pages)
    if inquiry.task != "question" and inquiry.guidance.hints_only:
        return Ready(_HINTS_ONLY, True)
    if inquiry.task != "question" or inquiry.selected:
        return None
    if is_courtesy(inquiry.words):
        return Ready("I am glad to help. Ask me about the book, or for a summary of any chapter.")
    match about_book.fact_asked(inquiry.words):
        case "title":
            return Ready(f"The book is called “{book.title}”.", True)
        case "length":
            count, title = len(inquiry.span.pages), inquiry.span.title
            if not inquiry.scope_was_named:
                count, title = len(book.index.pages), None
            return Ready(f"{title or 'The book'} has {count:,} page{'s' * (count != 1)}.", True)
    sought, asked = about_book.words_sought(inquiry.words), placing.asked_by(inquiry)
    if (
        asked
        and not (sought and asked.asks is Asks.WHETHER)
        and (ready := placing.counted(asked, inquiry, book))
    ):
        return ready
    return _occurrences(sought, inquiry, book) if sought else None


def nothing_found(inquiry: Inquiry) -> str:
    if title := inquiry.span.title:
        return f"I found nothing about that in this part of the book ({title}). Try a wider scope."
    return "The book does not seem to say. If you think that it does, try other words."


def _occurrences(sought: about_book.Sought, inquiry: Inquiry, book: LoadedBook) -> Ready | None:
    """None if the words are absent and the book may treat their subject in others."""
    layout, where = book.layout, inquiry.span.title or "the book"
    wanted = f" {' '.join(terms(sought.words))} "
    if not wanted.strip():
        return None
    pieces = (layout.pieces[n] for n in layout.of_span(inquiry.span))
    found: list[Sentence] = [p.quote for p in pieces if wanted in f" {' '.join(terms(p.quote.text))} "]
    if sought.literally:  # a stem is shared by other words: "Orlo" is not "Orlos", nor "Sting" "stings"
        as_written = re.compile(rf"(?<!\w){re.escape(sought.words)}(?![^\Ws])", re.IGNORECASE)
        found = [quote for quote in found if as_written.search(quote.text)] or found
    if not found:
        return Ready(f"No. I did not find “{sought.words}” in {where}.") if sought.literally else None
    labels = list(dict.fromkeys(quote.label for quote in found))
    more = len(labels) - _MOST_PAGES_NAMED
    pages = ", ".join(labels[:_MOST_PAGES_NAMED]) + (f" and {more:,} more" if more > 0 else "")
    in_body = sorted(found, key=lambda quote: quote.page not in book.contents.body)
    citations = [Citation.of(quote) for quote in in_body[:_MOST_QUOTES] if not inquiry.guidance.hints_only]
    return Ready(f"Yes. “{sought.words}” is on page{'s' * (len(labels) > 1)} {pages}.", True, citations)
