"""A made-up geography whose sections are long enough to have several steps."""

from datetime import UTC, datetime, timedelta

from app.books.lesson_steps import steps_of
from app.practice.schedule import record_attempt
from app.practice.tables import Exercise
from app.tutor.schemas import Citation
from tests.indexes import book_of

NOW = datetime(2027, 1, 4, 9, tzinfo=UTC)
LAST_WEEK = NOW - timedelta(days=7)


def paragraph(subject, tokens=200):
    sentence = f"Surveyors find that {subject} shape the land around them over a great many years."
    return " ".join([sentence] * max(1, round(4.4 * tokens / (len(sentence) + 1))))


def section(subject, steps):
    return "\n".join([paragraph(subject, 400)] * steps)


def outlined(*parts):
    """Each part is a page: its level, its title, and the text under that title."""
    outline = [(title, level, n) for n, (level, title, _) in enumerate(parts, start=1)]
    return book_of("An Atlas", [f"{title}\n{text}".strip() for _, title, text in parts], outline)


PARTS = [
    (1, "Chapter 1. Water", "This chapter follows water from the hills down to the sea."),
    (2, "1.1 Rivers", section("rivers", 3)),
    (2, "1.2 Lakes", section("lakes", 1)),
    (2, "1.3 Glossary", "lakes: bodies of still water with land on every side."),
    (1, "Chapter 2. Land", ""),
    (2, "2.1 Dunes", section("dunes", 6)),
    (2, "2.2 Glaciers", section("glaciers", 2)),
]
WATER, RIVERS, LAKES, GLOSSARY, LAND, DUNES, GLACIERS = range(1, 8)
MARKDOWN = "\n\n".join(f"{'#' * level} {title}\n{text}".replace("\n", "\n\n") for level, title, text in PARTS)


def citations(book, section_id):
    """One in each step of that section's lesson."""
    steps = steps_of(book, book.span_of_section(section_id) if section_id else book.whole)
    return [Citation.of(book.layout.pieces[step.pieces[-1]].quote) for step in steps]


def answered(book, section_id, *verdicts, at=NOW - timedelta(hours=20), expected="ice"):
    """Exercises on the section's steps in turn."""
    places, deck = citations(book, section_id), []
    for n, verdict in enumerate(verdicts):
        citation = places[n % len(places)].model_dump()
        deck.append(
            Exercise(kind="question", prompt="Why?", expected=expected, citation=citation, created_at=at)
        )
        record_attempt(deck[-1], verdict, at)
    return deck
