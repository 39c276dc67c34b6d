"""Answers that the page gives outright, and that a small decoder would only spoil.

It reads a figure from the next column into an empty cell, and takes a struck-out rule to hold.
"""

from app.library.notation import withdrawn
from app.tutor.methods.open.evidence import Reading
from app.tutor.methods.protocol import Ready
from app.tutor.query.inquiry import Inquiry
from app.tutor.query.shape import Shape, shape_of
from app.tutor.schemas import Citation


def outright(inquiry: Inquiry, reading: Reading) -> Ready | None:
    if inquiry.choice or inquiry.language or inquiry.selected or not reading.quotes:
        return None
    best, cell = reading.quotes[0], reading.cell
    if words := withdrawn(best.text):
        text = f"That is struck out on page {best.label}, so it no longer holds: “{words}”"
        return Ready(text, True, [Citation.of(best)])
    if cell is None or inquiry.question.mode != "answer":
        return None
    # A cell of words, asked about as a thing, is worth explaining.
    is_bare = not any(map(str.isalpha, cell.text or "")) or shape_of(inquiry.words) is Shape.FACT
    return Ready(cell.stated(), True, [Citation.of(cell.row)]) if is_bare else None
