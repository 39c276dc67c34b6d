"""Tell the marks of footnotes from exponents, by what they follow and by the notes on their page."""

import re
from collections.abc import Sequence
from functools import partial

from app.library import notation
from app.library.pdf.lines import Line, Role

_PLAIN_MARK = re.compile(r"^(\d{1,3})\.? ?(?=[^\W\d_]{2}|[A-Z] |[“\"])")
_SMALLER = 0.93


def mark_notes(lines: Sequence[Line], body_size: float) -> None:
    raised = [line for line in lines if notation.RAISED_NUMBER.search(line.text)]
    if not raised:
        return
    marks = {
        notation.note_mark(mark) for line in raised for mark in notation.RAISED_NUMBER.findall(line.text)
    }
    highest = min(line.bottom for line in raised)
    notes = set()
    for line in lines:
        plain = (
            _PLAIN_MARK.match(line.text) if line.size < _SMALLER * body_size and line.top > highest else None
        )
        if plain and line.role is Role.TEXT and notation.note_mark(plain[1]) in marks:
            line.respell(_PLAIN_MARK, lambda number: f"{notation.note_mark(number[1])} ")
            notes.add(notation.note_mark(plain[1]))
        elif (first := notation.RAISED_NUMBER.match(line.text)) and notation.as_note_or_power(first) != first[
            0
        ]:
            notes.add(notation.note_mark(first[0]))
    # A note has one mark. Where that is plain to see, the same figure elsewhere is an exponent.
    for line in raised:
        for number in notation.RAISED_NUMBER.finditer(line.text, 1):
            notes.discard(notation.as_note_or_power(number))
    for line in raised:
        line.respell(notation.RAISED_NUMBER, partial(notation.as_note_or_power, notes=notes))
