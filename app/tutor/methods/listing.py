"""A list of chapters or sections, straight from the outline. A decoder would invent some."""

from collections.abc import Sequence

from app.books.contents import Contents, Entry
from app.books.locating import quote_of
from app.library.tables import Page
from app.library.text import sentences
from app.tutor.methods.protocol import Ready
from app.tutor.query.inquiry import Inquiry
from app.tutor.schemas import Citation


def listing(inquiry: Inquiry, pages: Sequence[Page]) -> Ready:
    entries, noun = _entries(inquiry, inquiry.contents)
    where = (inquiry.span.title if noun == "section" or inquiry.scope_was_named else None) or "The book"
    if not entries:
        return Ready(f"{where} has no {noun}s that I could find in an outline. Ask for a summary instead.")
    count = sum(entry.kind == "chapter" for entry in entries) if noun == "chapter" else len(entries)
    lines = [f"- {entry.title} (page {pages[entry.section.first_page - 1].label})" for entry in entries]
    text = "\n".join([f"{where} has {count} {noun}{'s' * (count != 1)}:", "", *lines])
    return Ready(text, True, [cited for entry in entries if (cited := _heading(entry, pages))])


def _entries(inquiry: Inquiry, contents: Contents) -> tuple[list[Entry], str]:
    """A client that sends the open chapter as its scope does not mean that the book has only that one."""
    wants_chapters = "chapters" in inquiry.words.casefold()
    if inquiry.span.title and not wants_chapters:
        return inquiry.span.entries(contents), "section"
    inside = inquiry.span.entries(contents) if inquiry.scope_was_named else contents.entries
    if not any(entry.kind == "chapter" for entry in inside):
        sections = [entry for entry in inside if entry.kind == "section" and entry.section.level == 1]
        return sections, "section" if sections else "chapter"
    return [entry for entry in inside if entry.kind in ("part", "chapter", "appendix")], "chapter"


def _heading(entry: Entry, pages: Sequence[Page]) -> Citation | None:
    page = pages[entry.section.first_page - 1]
    span = entry.heading or next(iter(sentences(page.text)), None)
    return Citation.of(quote_of(page, *span)) if span else None
