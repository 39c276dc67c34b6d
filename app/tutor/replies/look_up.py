"""Replies that the book's text and outline give exactly, so that the decoder is not asked for them."""

import re

from app.index.words import terms
from app.library.notation import withdrawn
from app.retrieval.evidence import Evidence
from app.tutor.query.about_book import Sought, fact_asked, words_sought
from app.tutor.query.intent import is_courtesy
from app.tutor.query.parser import ParsedQuery
from app.tutor.query.shape import Shape, shape_of
from app.tutor.query.whereabouts import Asks
from app.tutor.replies.listing import listing
from app.tutor.replies.place import counted
from app.tutor.replies.reply import Stated, basis_without_keys, not_found
from app.tutor.verify.review import Basis

_MOST_PAGES_NAMED = 12
_MOST_QUOTES = 3
_HINTS_ONLY = "Your teacher allows hints only for this book. Ask a question for a hint, or open Practise."


def looked_up(query: ParsedQuery) -> Stated | None:
    """The reply that needs no search, if there is one."""
    if query.missing and (query.task != "question" or not query.has_subject):
        return not_found(f"I could not find {query.missing} in this book. Ask me to list the chapters.")
    if query.task == "contents":
        return listing(query)
    if query.task not in ("question", "plan") and query.guidance.hints_only:
        return Stated(_HINTS_ONLY)
    if query.task != "question" or query.selected or query.kind in ("answer", "stuck"):
        return None
    if is_courtesy(query.words):
        return not_found("I am glad to help. Ask me about the book, or for a summary of any chapter.")
    match fact_asked(query.words):
        case "title":
            return Stated(f"The book is called “{query.book.title}”.")
        case "length":
            span = query.span if query.span_was_named else query.book.whole
            count = len(span.pages)
            return Stated(f"{span.title or 'The book'} has {count:,} page{'s' * (count != 1)}.")
    if query.kind == "find" and query.topic:
        return _occurrences(Sought(query.topic.strip("\"'“”"), literally=True), query)
    sought, asked = words_sought(query.words), query.whereabouts
    if asked and not (sought and asked.asks is Asks.WHETHER) and (reply := counted(asked, query)):
        return reply
    return _occurrences(sought, query) if sought else None


def read_off(query: ParsedQuery, evidence: Evidence) -> Stated | None:
    """The reply that the best quote gives outright, if it is a table's cell or is struck out.

    A decoder may read a figure from the next column into an empty cell, or take a struck-out rule to hold.
    """
    if query.choice or query.reply_language or query.selected or not evidence.quotes:
        return None
    best, cell = evidence.quotes[0], evidence.cell
    if words := withdrawn(best.text):
        return Stated(
            f"That is struck out on page {best.label}, so it no longer holds: “{words}”", Basis([best])
        )
    if cell is None or query.mode != "answer":
        return None
    # A cell of words, asked about as a thing, is worth explaining.
    is_bare = not any(map(str.isalpha, cell.text or "")) or shape_of(query.words) is Shape.FACT
    return Stated(cell.stated(), Basis([cell.row])) if is_bare else None


def _occurrences(sought: Sought, query: ParsedQuery) -> Stated | None:
    """The pages that have some words. None if they are absent, and the book may put it in others."""
    layout, where = query.book.layout, query.span.title or "the book"
    wanted = f" {' '.join(terms(sought.words))} "
    if not wanted.strip():
        return None
    pieces = (layout.pieces[n] for n in layout.of_span(query.span))
    found = [p.quote for p in pieces if wanted in f" {' '.join(terms(p.quote.as_searched))} "]
    if sought.literally:  # a stem is shared by other words: "Orlo" is not "Orlos", nor "Sting" "stings"
        as_written = re.compile(rf"(?<!\w){re.escape(sought.words)}(?![^\Ws])", re.IGNORECASE)
        found = [quote for quote in found if as_written.search(quote.text)] or found
    if not found:
        return not_found(f"No. I did not find “{sought.words}” in {where}.") if sought.literally else None
    labels = list(dict.fromkeys(quote.label for quote in found))
    more = len(labels) - _MOST_PAGES_NAMED
    pages = ", ".join(labels[:_MOST_PAGES_NAMED]) + (f" and {more:,} more" if more > 0 else "")
    in_body = sorted(found, key=lambda quote: quote.page not in query.book.contents.body)
    quotes = [] if query.guidance.hints_only else in_body[:_MOST_QUOTES]
    text = "Yes. " * (query.kind != "find") + f"“{sought.words}” is on page{'s' * (len(labels) > 1)} {pages}."
    return Stated(text, basis_without_keys(quotes, query))
