"""Where a book mentions a subject, section by section."""

import re
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, replace

from app.books.contents import Contents, Entry
from app.books.layout import Kind, Piece
from app.books.shelf import LoadedBook
from app.books.spans import Span
from app.index.book_index import Sentence
from app.library.text import ends_sentence

# In mentions: for a heading that has the subject, and again for a title that is nothing else.
_HEADING_WEIGHT = 8
_ENDING = re.compile(r"(?<=\w{3})(?:ies|es|[sey])$", re.IGNORECASE)


@dataclass(frozen=True)
class Place:
    """A section's mentions of one subject. In a book without an outline, a page's."""

    topic: Entry | None
    chapter: Entry | None
    pieces: list[Piece]
    """In order, once for each mention."""
    named_after_it: bool = False

    @property
    def weight(self) -> int:
        headings = sum(piece.kind is Kind.HEADING for piece in self.pieces)
        return len(self.pieces) + _HEADING_WEIGHT * (headings + self.named_after_it)

    @property
    def begins(self) -> tuple[int, int]:
        return self.pieces[0].quote.page, self.pieces[0].quote.start

    @property
    def sentence(self) -> Sentence | None:
        """The first whole one under a heading that names the subject, or else the first."""
        named = next((n for n, piece in enumerate(self.pieces) if piece.kind is Kind.HEADING), 0)
        prose = (p.quote for p in (*self.pieces[named:], *self.pieces[:named]) if p.kind is Kind.PROSE)
        return next((quote for quote in prose if ends_sentence(quote.text)), None)

    @property
    def quote(self) -> Sentence:
        return self.sentence or self.pieces[0].quote


def places_of(subject: str, book: LoadedBook, span: Span) -> list[Place]:
    """In the book's order. The index and the front matter do not count, nor exercises unless only they do."""
    if (wanted := _as_written(subject)) is None:
        return []
    index, layout, contents = book.index, book.layout, book.contents
    rows = (row for row in index.rows(span.pages) if row in index.exercises or not index.is_aside(row))
    numbers = {n for row in rows for n in layout.of_passage(index.passages[row])}
    pieces = (layout.pieces[n] for n in layout.of_span(span) if n in numbers)
    mentions = [p for p in pieces for _ in wanted.finditer(p.quote.as_searched)]
    mentions = [piece for piece in mentions if not piece.exercise] or mentions
    places = [
        replace(place, named_after_it=bool(place.topic and wanted.fullmatch(place.topic.name)))
        for place in grouped(mentions, contents)
    ]
    if span.title or not contents.topics:
        return places
    return [place for place in places if place.topic and place.begins[0] >= contents.body.start]


def grouped(pieces: Iterable[Piece], contents: Contents) -> list[Place]:
    """In the order of each place's first piece."""
    by_place = defaultdict[tuple[int | None, int | None], list[Piece]](list)
    for piece in pieces:
        topic = contents.topic_at(piece.quote.page, piece.quote.end - 1)
        by_place[(topic.section.id, None) if topic else (None, piece.quote.page)].append(piece)
    topics = (None if section is None else contents.with_id(section) for section, _ in by_place)
    return [
        Place(topic, topic and contents.chapter_of(topic), its)
        for topic, its in zip(topics, by_place.values(), strict=True)
    ]


def _as_written(subject: str) -> re.Pattern[str] | None:
    """In any case or number, with or without hyphens. Not by stem: "organism" is not "organic"."""
    stem, endings = _ENDING.subn("", subject)
    if not (words := ["-?".join(map(re.escape, word)) for word in re.split(r"[\s-]+", stem) if word]):
        return None
    ending = "(?:ies|ses|es|[sey])?" if endings else "(?:e?s)?"
    return re.compile(r"(?<!\w)" + r"[\s-]*".join(words) + ending + r"(?!\w)", re.IGNORECASE)
