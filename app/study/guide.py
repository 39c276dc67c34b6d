"""A study guide and a glossary, wholly in the book's words, so that nothing in them needs checking."""

from itertools import filterfalse, islice

from pydantic import BaseModel, Field

from app.books.glossary import Term
from app.books.key_sentences import Topics, stands_alone
from app.books.keys import ClosedKeys
from app.books.layout import Kind
from app.books.lexicon import key_of
from app.books.shelf import LoadedBook
from app.books.spans import Span
from app.tutor.schemas import Citation

_CHARS_A_POINT = 2500
_POINTS = range(2, 7)
_PAGES_A_PART = 5


class GlossaryEntry(BaseModel):
    term: str
    meaning: str
    citation: Citation
    listed: bool = Field(description="Whether it is from one of the book's glossaries, and not its prose.")


class GuidePart(BaseModel):
    title: str
    page: int
    label: str
    points: list[Citation] = Field(description="Its key sentences, in order.")
    terms: list[GlossaryEntry]


def glossary_of(book: LoadedBook, span: Span, keys: ClosedKeys) -> list[GlossaryEntry]:
    """By the alphabet. A glossary's own entry takes the place of a sentence's."""
    terms: dict[str, Term] = {}
    for term in sorted(filterfalse(keys.hides_term, book.terms_in(span)), key=lambda term: not term.listed):
        terms.setdefault(key_of(term.name), term)
    return [
        GlossaryEntry(
            term=f"{term.name} ({term.alias})" if term.alias else term.name,
            meaning=term.meaning,
            citation=Citation.of(term.quote),
            listed=term.listed,
        )
        for term in sorted(terms.values(), key=lambda term: term.name.casefold())
    ]


def guide_to(book: LoadedBook, span: Span, keys: ClosedKeys) -> list[GuidePart]:
    parts = (_part(book, each, keys) for each in _divided(book, span.without_apparatus(book.contents)))
    return [part for part in parts if part.points or part.terms]


def _divided(book: LoadedBook, span: Span) -> list[Span]:
    """Its sections, after any text that comes before them. Without any, runs of pages."""
    inside = span.entries(book.contents)
    if topics := [topic for topic in book.contents.topics if topic in inside]:
        ends = [*(topic.begins for topic in topics), (span.pages[-1], span.end)]
        starts = [(span.pages[0], span.start), *(topic.begins for topic in topics)]
        titles = [span.title or book.title, *(topic.title for topic in topics)]
        return [
            Span(range(first, last + 1), title, start, end)
            for (first, start), (last, end), title in zip(starts, ends, titles, strict=True)
            if first <= last
        ]
    if span.title and (inside or len(span.pages) <= _PAGES_A_PART or span.start or span.end):
        return [span]
    pages = book.pages(span.pages)
    return [Span.of_pages(pages[n : n + _PAGES_A_PART]) for n in range(0, len(pages), _PAGES_A_PART)]


def _part(book: LoadedBook, span: Span, keys: ClosedKeys) -> GuidePart:
    terms, layout = glossary_of(book, span, keys), book.layout
    defining = {
        n for t in book.terms_in(span) for n in layout.touching(t.quote.page, t.quote.start, t.quote.end)
    }
    pieces = (layout.pieces[n] for n in layout.of_span(span) if n not in defining)
    prose = [piece.quote for piece in pieces if piece.kind is Kind.PROSE and not piece.exercise]
    count = min(max(_POINTS[0], sum(len(quote.text) for quote in prose) // _CHARS_A_POINT), _POINTS[-1])
    telling = filter(stands_alone, Topics(book.index, prose, span.title or "").key_sentences())
    points = islice(filterfalse(keys.hides, telling), count)
    first = book.index.pages[span.pages[0] - 1]
    return GuidePart(
        title=span.title or book.title,
        page=first.page,
        label=first.label,
        points=[Citation.of(point) for point in sorted(points)],
        terms=terms,
    )
