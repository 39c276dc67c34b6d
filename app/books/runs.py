"""A book cut into runs, which a decoder reads straight through and whose KV it keeps.

A sentence's KV is much the better for having been read behind the text that leads up to it. A run is worded
as a prompt's excerpts are, with their headings, so that a whole excerpt can be cut from it.
"""

from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from app.books.layout import GAP, Kind, Layout

LEAD_IN = "Excerpts from the book:\n\n"

# With so many tokens, a run ends at a heading; at a line's end; after any sentence.
_RUN_TOKENS = (700, 1000, 1200)


class Place(NamedTuple):
    run: int
    start: int
    end: int


def heading(label: str, title: str) -> str:
    return f"[Page {label}{f', {title}' if title else ''}]\n"


class Runs:
    """Exercises are left out: they are seldom evidence, and their wrong options would colour what follows."""

    def __init__(self, layout: Layout, chars_per_token: float) -> None:
        self._layout = layout
        self.texts: list[str] = []
        self.pages: list[range] = []
        self._places: dict[int, Place] = {}  # by piece
        self._headings: dict[int, Place] = {}
        for pieces in self._cut([tokens * chars_per_token for tokens in _RUN_TOKENS]):
            self._add(pieces)

    def places(self, pieces: Sequence[int]) -> list[Place | str] | None:
        """Where an excerpt's heading and rising pieces lie, with text to put between. None if some do not."""
        if not pieces or any(n not in self._places for n in pieces):
            return None
        found: list[Place | str] = [self._headings[pieces[0]]]
        for neighbours in self._layout.runs(pieces):
            found += [GAP] * (neighbours[0] != pieces[0])
            for run, own in groupby(neighbours, lambda n: self._places[n].run):
                first, *_ = inside = list(own)
                found += ["\n"] * (first != neighbours[0])
                found.append(Place(run, self._places[first].start, self._places[inside[-1]].end))
        return found

    def _cut(self, limits: list[float]) -> Iterator[list[int]]:
        run: list[int] = []
        chars = 0
        for n, piece in enumerate(self._layout.pieces):
            if piece.exercise:
                continue
            if run and chars >= limits[0 if piece.kind is Kind.HEADING else 1 if piece.opens_line else 2]:
                yield run
                run, chars = [], 0
            run.append(n)
            chars += len(piece.quote.text)
        yield from filter(None, [run])

    def _add(self, pieces: list[int]) -> None:
        layout, number, text = self._layout, len(self.texts), LEAD_IN
        for headed, own in groupby(
            pieces, lambda n: heading(layout.pieces[n].quote.label, layout.title_over(n))
        ):
            text += "\n\n" * (text != LEAD_IN)
            over = Place(number, len(text), len(text) + len(headed))
            text += headed
            for n in own:
                piece = layout.pieces[n]
                text += "" if len(text) == over.end else "\n" if piece.opens_line else " "
                self._places[n] = Place(number, len(text), len(text) + len(piece.quote.text))
                self._headings[n] = over
                text += piece.quote.text
        self.texts.append(text)
        self.pages.append(
            range(layout.pieces[pieces[0]].quote.page, layout.pieces[pieces[-1]].quote.page + 1)
        )
