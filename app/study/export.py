"""A learner's notes and exercises as files to take away. Their text stays text in both."""

import html
import io
import re
import sqlite3
import time
import zlib
from collections.abc import Iterator, Sequence
from contextlib import closing
from itertools import count, groupby
from zipfile import ZipFile

import genanki

from app.books.shelf import LoadedBook
from app.clean_text import one_line
from app.practice.deck import card_of
from app.practice.schemas import Card
from app.practice.tables import Exercise
from app.study.guide import GuidePart
from app.study.notes import NoteView
from app.tutor.query.pasted import MultipleChoice
from app.tutor.schemas import Citation

_MARKDOWN_SIGNS = re.compile(r"[\\`*_\[\]<>#|~$&]|^[-+=]|(?:(?<=^\d)|(?<=^\d\d))[.)](?!\d)")
# Anki knows a note type by its id, so this one must never change.
_ANKI_MODEL = genanki.Model(
    1_846_203_517,
    "Bookwarm",
    fields=[{"name": name} for name in ("Question", "Answer", "Quote", "Source")],
    templates=[
        {
            "name": "Exercise",
            "qfmt": "{{Question}}",
            "afmt": "{{FrontSide}}<hr id=answer>{{Answer}}<blockquote>{{Quote}}</blockquote>{{Source}}",
        }
    ],
    css=".card { font: 1.2rem/1.4 sans-serif; white-space: pre-line; }",
)


def as_anki(book: LoadedBook, deck: Sequence[Exercise]) -> bytes:
    """Importing it again updates the cards and keeps their history."""
    # To Anki, "::" in a name makes a subdeck.
    cards = genanki.Deck(2**30 + zlib.crc32(book.id.encode()) // 4, re.sub(":{2,}", ":", book.title))
    for exercise in deck:
        card = card_of(exercise)
        source = ", ".join(
            filter(None, [book.title, _section(book, card.citation), f"p. {card.citation.label}"])
        )
        fields = ["\n".join(_question(card)), card.expected, card.citation.quote, source]
        escaped = [html.escape(field).replace("[", "&#91;") for field in fields]  # "[sound:" is markup too
        cards.add_note(genanki.Note(_ANKI_MODEL, escaped, guid=exercise.id))
    # The library's own `write_to_file` leaves a copy of the cards in the system's temporary folder.
    with closing(sqlite3.connect(":memory:")) as collection, ZipFile(package := io.BytesIO(), "w") as archive:
        genanki.Package(cards).write_to_db(collection.cursor(), time.time(), count(time.time_ns() // 10**6))
        collection.commit()
        archive.writestr("collection.anki2", collection.serialize())
        archive.writestr("media", "{}")
    return package.getvalue()


def as_markdown(
    book: LoadedBook,
    notes: Sequence[NoteView],
    deck: Sequence[Exercise],
    guide: Sequence[GuidePart],
    held_back: str,
) -> str:
    """`held_back` is empty, or says what is left out."""
    opening = filter(None, [f"# {as_text(book.title)}", as_text(held_back)])
    return "\n\n".join([*opening, *_notes(book, notes), *_exercises(book, deck), *_guide(guide)]) + "\n"


def _notes(book: LoadedBook, notes: Sequence[NoteView]) -> Iterator[str]:
    yield from ["## Highlights and notes"] * bool(notes)
    for section, its in groupby(notes, key=lambda note: _section(book, note.citations[0])):
        yield from [f"### {as_text(section)}"] * bool(section)
        for note in its:
            yield "> " + " ".join(_quoted(citation) for citation in note.citations)
            yield from (as_text(line) for line in note.text.splitlines() if line.strip())


def _exercises(book: LoadedBook, deck: Sequence[Exercise]) -> Iterator[str]:
    cards = sorted(map(card_of, deck), key=lambda card: (card.citation.page, card.citation.start))
    yield from ["## Exercises"] * bool(cards)
    for section, its in groupby(cards, key=lambda card: _section(book, card.citation)):
        yield from [f"### {as_text(section)}"] * bool(section)
        for card in its:
            prompt, *options = _question(card)
            yield "\n".join([f"**{as_text(prompt)}**", *(f"- {as_text(option)}" for option in options)])
            yield f"Answer: {as_text(card.expected)} (p. {as_text(card.citation.label)})"


def _guide(guide: Sequence[GuidePart]) -> Iterator[str]:
    yield from ["## Study guide"] * bool(guide)
    for part in guide:
        yield f"### {as_text(part.title)}"
        points = [f"- {_quoted(point)}" for point in part.points]
        terms = [
            f"- **{as_text(t.term)}**: {as_text(t.meaning)} (p. {as_text(t.citation.label)})"
            for t in part.terms
        ]
        yield "\n".join(points + terms)


def _question(card: Card) -> list[str]:
    return [card.prompt, *MultipleChoice(card.prompt, tuple(card.options)).lettered]


def _section(book: LoadedBook, citation: Citation) -> str:
    topic = book.contents.topic_at(citation.page, citation.start)
    return topic.title if topic else ""


def _quoted(citation: Citation) -> str:
    return f"{as_text(citation.quote)} (p. {as_text(citation.label)})"


def as_text(text: str) -> str:
    """On one line, and with nothing that Markdown would obey."""
    return _MARKDOWN_SIGNS.sub(r"\\\g<0>", one_line(text))
