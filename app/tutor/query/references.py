"""From a part of the book that a question names to the pages that it means."""

from collections.abc import Sequence

from app.books import numerals
from app.books.contents import Contents, Entry, Kind
from app.books.spans import Span
from app.library.tables import Page
from app.library.text import printed_numbers
from app.tutor.query.wording import Mention


def place_of(
    mention: Mention, contents: Contents, pages: Sequence[Page], on_screen: int | None
) -> tuple[Span | None, Entry | None]:
    """None if the book has no such part. The entry is given if the part is just that one."""
    here = on_screen if mention.first == "this" and not mention.by_title else None
    if mention.kind == "page":
        return Span.of_pages([pages[here - 1]]) if here else pages_named(mention, pages), None
    if here:
        entries = [entry] if (entry := contents.at(here, mention.kind)) else []
    else:
        entries = entries_named(mention, mention.kind, contents)
    return span_over(entries, contents) if entries else None, entries[0] if len(entries) == 1 else None


def pages_named(mention: Mention, pages: Sequence[Page]) -> Span | None:
    """A learner speaks of the numbers printed on the pages."""
    first = _page(mention.first, pages)
    last = _page(mention.last, pages[first.page - 1 :]) if first and mention.last else first
    return Span.of_pages([first, last]) if first and last else None


def entries_named(mention: Mention, kind: Kind, contents: Contents) -> list[Entry]:
    """One entry, the two that begin and end a run, or none."""
    if mention.by_title:
        found = [contents.titled(mention.first, exactly=False)]
    elif mention.first == "last":
        found = [*contents.chapters[-1:]]
    else:
        found = [contents.numbered(kind, number) for number in (mention.first, mention.last) if number]
    entries = [entry for entry in found if entry]
    return sorted(entries, key=lambda entry: entry.section.first_page) if entries == found else []


def span_over(entries: Sequence[Entry], contents: Contents) -> Span:
    first, last = Span.of_entry(contents, entries[0]), Span.of_entry(contents, entries[-1])
    if first == last:
        return first
    pages = range(first.pages.start, max(first.pages.stop, last.pages.stop))
    return Span(pages, f"{first.title} to {last.title}", first.start, last.end)


def _page(written: str, pages: Sequence[Page]) -> Page | None:
    if written == "last":
        return next((page for page in reversed(pages) if page.text), None)
    written = written.casefold()
    # Roman and Arabic numerals number different pages.
    label = str(numerals.WORDS.get(written) or (written[0].isdigit() and numerals.value(written)) or written)
    # Unnumbered front matter is labelled by position, and so may repeat the first labels of the text.
    return next((page for page in reversed(pages) if label in printed_numbers(page.label.casefold())), None)
