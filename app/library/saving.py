"""Put what was read from a file into the database, in place of any earlier reading."""

import hashlib
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence

from sqlmodel import Session, col, delete, insert, select

from app.db import Transaction, new_id
from app.library import text
from app.library.language import main_language
from app.library.listings import is_listing
from app.library.notation import unread_parts
from app.library.reading.document import Document, Heading, PageText
from app.library.service import MAX_TITLE_CHARS
from app.library.tables import Book, Page, PageBoxes, Passage, Section, StageName, StageState

_KINDS_NAMED = 8


def save_text(
    transaction: Transaction,
    book_id: str,
    document: Document,
    *,
    has_cover: bool,
    before_replacing: Callable[[Session, Book, Sequence[Page], Sequence[Section]], None],
) -> None:
    """If the text has changed, what was made from the old one is queued.

    `before_replacing` gets the new pages and outline while the old are stored. It is all one transaction.
    """
    pages = list(enumerate(document.pages, start=1))
    spans = passage_spans(document.pages, document.outline)
    passages = [document.pages[number - 1].text[start:end] for number, start, end in spans]
    language = main_language(passages)
    text_key = digest([language, str(spans), *(page.text for page in document.pages)])
    sections = [{"id": n, **heading.model_dump()} for n, heading in enumerate(document.outline, start=1)]

    with transaction() as session:
        book = session.get_one(Book, book_id)
        new_pages = [Page(book_id=book_id, page=n, label=page.label, text=page.text) for n, page in pages]
        before_replacing(session, book, new_pages, [Section(**section) for section in sections])
        # The same text has the same tokens, and their stage will not run again.
        tokens = dict(session.exec(select(Page.page, Page.tokens).where(Page.book_id == book_id)).all())
        if book.text_key != text_key:
            tokens = {}
            for stage in book.stages:
                if stage.name != StageName.TEXT:
                    stage.state, stage.progress, stage.attempts = StageState.PENDING, 0.0, 0
                    stage.error, stage.claim = None, new_id()
        book.text_key, book.language, book.has_cover = text_key, language, has_cover
        book.pages, book.reading_warnings = len(pages), document.warnings + _gap_warnings(document.pages)
        if document.pages_read is not None or book.pages_read is not None:
            book.pages_read = len(pages) if document.pages_read is None else document.pages_read
        book.file_title = document.title and document.title[:MAX_TITLE_CHARS]

        rows: dict[type[Page | PageBoxes | Passage | Section], list[dict[str, object]]] = {
            Page: [
                {"page": n, "tokens": tokens.get(n), **page.model_dump(exclude={"boxes"}, exclude_none=True)}
                for n, page in pages
            ],
            PageBoxes: [{"page": n, "packed": page.boxes} for n, page in pages if page.boxes],
            Passage: [
                {
                    "ordinal": ordinal,
                    "page": number,
                    "start_offset": start,
                    "end_offset": end,
                    "listing": is_listing(passages[ordinal], len(pages)),
                }
                for ordinal, (number, start, end) in enumerate(spans)
            ],
            Section: sections,
        }
        for table, values in rows.items():
            session.exec(delete(table).where(col(table.book_id) == book_id))
            if values:
                session.exec(insert(table).values(book_id=book_id), params=values)


def passage_spans(pages: Sequence[PageText], outline: Sequence[Heading]) -> list[tuple[int, int, int]]:
    """Each is a page, and a span of its text that lies in one section.

    A heading with nothing under it but its first subsection goes with that, since alone it answers nothing.
    """
    breaks = defaultdict[int, set[int]](set)
    for n, section in enumerate(outline):
        page, above = section.first_page, outline[n - 1]
        is_first_part = n and above.first_page == page and above.level < section.level
        if not is_first_part or pages[page - 1].text[above.heading_end : section.start].strip():
            breaks[page].add(section.start)
    return [
        (number, *span)
        for number, page in enumerate(pages, start=1)
        for span in text.passages(page.text, breaks[number])
    ]


def _gap_warnings(pages: Sequence[PageText]) -> list[str]:
    """One for each kind of part that could not be read, the commonest first. The rarest kinds share one."""
    found = defaultdict[str, list[int]](list)
    for number, page in enumerate(pages, start=1):
        for what in unread_parts(page.text):
            found[what].append(number)
    kinds = sorted(found.items(), key=lambda kind: -len(kind[1]))
    if len(kinds) > _KINDS_NAMED:
        kinds[_KINDS_NAMED:] = [("other parts", [n for _, numbers in kinds[_KINDS_NAMED:] for n in numbers])]
    return [
        f"Not read, and marked as a gap on {text.name_pages(sorted(set(numbers)))}: {what}"
        + (f" ({len(numbers):,} in all)." if len(numbers) > 1 else ".")
        for what, numbers in kinds
    ]


def digest(parts: Iterable[str]) -> str:
    return hashlib.sha256(" ".join(parts).encode()).hexdigest()[:16]
