"""A revision sheet: a part's own formulas and terms. A decoder would misremember the formulas."""

import unicodedata
from collections.abc import Iterator
from itertools import groupby

from app.books.layout import Kind
from app.books.shelf import LoadedBook
from app.books.spans import Span
from app.clean_text import one_line
from app.index.book_index import Sentence
from app.tutor.query.parser import ParsedQuery
from app.tutor.replies.reply import Stated
from app.tutor.verify.review import Basis

_MOST_FORMULAS, _MOST_TERMS = 40, 30


def sheet_for(query: ParsedQuery, span: Span) -> Stated | None:
    """None if the part has neither formulas nor defined terms."""
    book, keys = query.book, query.guidance.closed_keys
    formulas = keys.shown(_formulas(book, span))
    terms = [term for term in book.terms_in(span) if not keys.hides_term(term)]
    terms = [term for term in terms if term.listed] or terms
    if not (formulas or terms):
        return None
    notes = [keys.note] * bool(keys)
    if len(formulas) > _MOST_FORMULAS or len(terms) > _MOST_TERMS:
        notes.append("Only the first formulas and terms are listed. Ask for a smaller part to see the rest.")
    formulas, terms = formulas[:_MOST_FORMULAS], terms[:_MOST_TERMS]
    lines = [f"Here is what to know from {span.title or 'the book'}, in the book's own words."]
    for title, own in groupby(
        formulas, lambda quote: book.layout.title_over(book.layout.of_sentence(quote).start)
    ):
        lines += [
            "",
            f"**{title or 'Formulas'}**",
            "",
            *(f"- `{one_line(q.text)}` (page {q.label})" for q in own),
        ]
    if terms:
        lines += ["", "**Terms**", ""]
        lines += [f"- {term.name}: {one_line(term.meaning)} (page {term.quote.label})" for term in terms]
    return Stated("\n".join(lines), Basis([*formulas, *(term.quote for term in terms)], notes=notes))


def _formulas(book: LoadedBook, span: Span) -> Iterator[Sentence]:
    """The equations that stand on lines of their own. A PDF marks none, but code has none of their signs."""
    layout = book.layout
    marked = {
        n
        for page in book.pages(span.pages)
        for mark in page.marks
        if mark["kind"] == "formula"
        for n in layout.touching(page.page, mark["start"], mark["end"])
    }
    for n in layout.of_span(span):
        piece = layout.pieces[n]
        is_equation = piece.kind is Kind.DISPLAY and "=" in piece.quote.text and not piece.exercise
        if is_equation and (n in marked or any(map(_is_typeset, piece.quote.text))):
            yield piece.quote


def _is_typeset(sign: str) -> bool:
    is_mathematical = unicodedata.category(sign) in ("Sm", "No") or unicodedata.name(sign, "").startswith(
        "GREEK"
    )
    return is_mathematical and not sign.isascii()
