"""A list of chapters or sections, straight from the outline. A decoder would invent some."""

from collections.abc import Sequence

from app.books.contents import Contents, Entry
from app.index.book_index import Sentence
from app.library.tables import Page
from app.library.text import sentences
from app.tutor.query.parser import ParsedQuery
from app.tutor.replies.reply import Stated, not_found
from app.tutor.verify.review import Basis


def listing(query: ParsedQuery) -> Stated:
    pages = query.book.index.pages
    entries, noun = _entries(query, query.book.contents)
    where = (query.span.title if noun == "section" or query.span_was_named else None) or "The book"
    if not entries:
        return not_found(
            f"{where} has no {noun}s that I could find in an outline. Ask for a summary instead."
        )
    count = sum(entry.kind == "chapter" for entry in entries) if noun == "chapter" else len(entries)
    lines = [f"- {entry.title} (page {pages[entry.section.first_page - 1].label})" for entry in entries]
    text = "\n".join([f"{where} has {count} {noun}{'s' * (count != 1)}:", "", *lines])
    return Stated(text, Basis([cited for entry in entries if (cited := _heading(entry, pages))]))


def _entries(query: ParsedQuery, contents: Contents) -> tuple[list[Entry], str]:
    """A client that sends the open chapter as its scope does not mean that the book has only that one."""
    wants_chapters = "chapters" in query.words.casefold()
    if query.span.title and not wants_chapters:
        return query.span.entries(contents), "section"
    inside = query.span.entries(contents) if query.span_was_named else contents.entries
    if not any(entry.kind == "chapter" for entry in inside):
        sections = [entry for entry in inside if entry.kind == "section" and entry.section.level == 1]
        return sections, "section" if sections else "chapter"
    return [entry for entry in inside if entry.kind in ("part", "chapter", "appendix")], "chapter"


def _heading(entry: Entry, pages: Sequence[Page]) -> Sentence | None:
    page = pages[entry.section.first_page - 1]
    start = entry.section.start
    heading = entry.heading or next(
        (each for each in sentences(page.text, [start]) if each[0] >= start), None
    )
    return Sentence.of(page, *heading) if heading else None
