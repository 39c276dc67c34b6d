"""Spread-out questions about a stored book, from its outline and its index."""

import random
from collections.abc import Sequence

from app.books.contents import Contents, Entry
from app.books.spans import Span
from app.evaluation.questions import KnownQuestion
from app.evaluation.spread import Part, SpreadQuestions
from app.library.listings import index_subject
from app.library.tables import Page

# Fewer are stray lines that end in a number.
_FEWEST_INDEX_ENTRIES = 50


def spread_questions(contents: Contents, pages: Sequence[Page], count: int, seed: int) -> list[KnownQuestion]:
    """Up to `count`: half about chapters and half about their sections, as far as there are enough."""
    back_matter = (page.text for page in pages[contents.body.start - 1 :] if page.page not in contents.body)
    subjects = [s for text in back_matter for line in text.splitlines() if (s := index_subject(line))]
    if len(subjects) < _FEWEST_INDEX_ENTRIES:
        subjects = []
    sections = [section for chapter in contents.chapters for section in contents.children(chapter)]
    rng = random.Random(seed)
    of_chapters, of_sections = (
        SpreadQuestions([_part(entry, pages) for entry in entries], noun, subjects).draw(count, rng)
        for noun, entries in (("chapter", contents.chapters), ("section", sections))
    )
    taken = of_chapters[: max(count - len(of_sections), (count + 1) // 2)]
    return taken + of_sections[: count - len(taken)]


def _part(entry: Entry, pages: Sequence[Page]) -> Part:
    span = Span.of_entry(entry)
    texts = [span.text_of(pages[number - 1]) for number in span.pages]
    numbered = (f"chapter {entry.number}",) if entry.kind == "chapter" and entry.number else ()
    return Part(entry.name or entry.title, "\n".join(texts), numbered)
