"""Footnotes and endnotes, each read when the text first refers to it."""

from collections.abc import Callable
from html import escape

from app.library import notation
from app.library.flowing.lists import numeral
from app.library.flowing.package import Element, Part
from app.library.flowing.word.elements import OFF, W, integer, value
from app.library.flowing.word.insets import unread_mark

_USUAL_NUMERALS = {"footnote": "decimal", "endnote": "lowerRoman"}

ReadNote = Callable[[Part, Element, str], str]
"""From the part that has a note, the note, and the mark that is to start it."""


class Notes:
    def __init__(self, kind: str, main: Part, settings: Element | None) -> None:
        """`kind` is `footnote` or `endnote`."""
        part = main.related_as(f"{kind}s")
        root = part.xml() if part else None
        self._notes = {} if root is None else {integer(note.get(f"{W}id")): note for note in root}
        self._part = part or main
        self._numerals = value(settings, f"{kind}Pr", "numFmt") or _USUAL_NUMERALS[kind]
        self._next_number = integer(value(settings, f"{kind}Pr", "numStart"), 1)
        self._marks: dict[int | None, str] = {}
        self._waiting: list[str] = []

    def mark(self, reference: Element, read: ReadNote) -> str:
        """Empty if the author typed one, which then stands in the text and in the note."""
        note_id = integer(reference.get(f"{W}id"))
        if note_id not in self._marks:
            mark = ""
            if reference.get(f"{W}customMarkFollows", "0") in OFF:
                mark = notation.note_mark(numeral(self._next_number, self._numerals))
                self._next_number += 1
            self._marks[note_id] = mark
            note = self._notes.get(note_id)
            missing = f"<p>{escape(mark)} {unread_mark('a note')}</p>"
            self._waiting.append(missing if note is None else read(self._part, note, mark))
        return self._marks[note_id]

    def take(self) -> list[str]:
        """The HTML of those that have been referred to since the last call."""
        waiting, self._waiting = self._waiting, []
        return waiting
