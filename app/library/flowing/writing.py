"""Gather a paragraph's text, with its white space collapsed and its marks kept in place."""

import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from app.clean_text import storable
from app.library.dingbats import TICK_BOXES
from app.library.flowing.manuscript import Paragraph, Piece
from app.library.marks import Mark, MarkKind
from app.library.rows import EMPTY, escaped, is_row

_WHITE = re.compile(r"\s+")


class Writing:
    def __init__(self) -> None:
        self.pieces: list[Piece] = []
        self.marker = ""
        """A list's, for the next paragraph that has any text."""
        self._parts: list[str] = []
        self._length = 0
        self._marks: list[Mark] = []
        self._open: list[Mark] = []

    @property
    def tail(self) -> str:
        """The last few words of the unfinished paragraph."""
        return "".join(self._parts[-4:])

    def add(self, text: str, *, verbatim: bool = False) -> None:
        text = storable(text).replace("\xad", "")
        if not verbatim:
            text = _WHITE.sub(" ", text)
            text = text.lstrip() if self.tail[-1:] in ("", " ", "\n") else text
        if text:
            self._append(self._take_marker() + text)

    def start_item(self, marker: str) -> None:
        """An item that begins with a list has both numbers, as in "1. a. "."""
        self.end_paragraph()
        self.marker = self.marker * any(map(str.isalnum, self.marker)) + marker

    def end_item(self) -> None:
        """An empty item leaves nothing but its box."""
        if not TICK_BOXES.isdisjoint(self.marker):
            self.add_marker()
        self.marker = ""

    def add_marker(self) -> None:
        """On a line of its own, if one is waiting."""
        if self.marker:
            self._append(self._take_marker())
            self.end_paragraph()

    def add_box(self, box: str, *, begins_item: bool) -> None:
        """An item's box goes with its first words, in whichever block they are."""
        if begins_item and not self._parts:
            self.marker += box
        else:
            self.add(box)

    def add_paragraph(self, paragraph: Paragraph) -> None:
        """Within the unfinished one."""
        self._append(self._take_marker())
        self._marks += filter(None, (m.within(0, len(paragraph.text), self._length) for m in paragraph.marks))
        self._append(paragraph.text)

    def start_table(self) -> None:
        """An empty line parts it from one just before, whose header it would otherwise seem to share."""
        if self.pieces and isinstance(last := self.pieces[-1], Paragraph) and is_row(last.text):
            self.pieces.append(Paragraph(""))

    def add_row(self, places: Sequence[Sequence[Paragraph]]) -> None:
        """Of a table. Each place has the cells that stand in it."""
        for place in places:
            self.add(" | ")
            for cell in place:
                self.add_paragraph(_escaped(cell) if "|" in cell.text else cell)
                self.add(" ")
        self.add(" |")
        self.end_paragraph()

    def add_inner_table(self, rows: Sequence[Sequence[Sequence[Paragraph]]], *, headed: bool) -> None:
        """One that is in another's cell, on one line: "Sown: May, Picked: August; Sown: June, ..."."""
        header = rows[0] if headed and len(rows) > 1 else []
        for y, row in enumerate(rows[bool(header) :]):
            for x, place in enumerate(row):
                self.add(", " if x else "; " if y else "")
                if len(row) == len(header) and header[x]:
                    self.add(" ".join(cell.text for cell in header[x]) + ": ")
                for n, cell in enumerate(place or [Paragraph(EMPTY)]):
                    self.add(" " * bool(n))
                    self.add_paragraph(cell)

    def break_line(self) -> None:
        if self._parts and not self.tail.endswith("\n"):
            self._length -= len(self._parts[-1]) - len(self._parts[-1].rstrip(" "))
            self._parts[-1] = self._parts[-1].rstrip(" ")
            self._append("\n")

    def end_paragraph(self) -> None:
        whole = "".join(self._parts)
        start, end = len(whole) - len(whole.lstrip("\n")), len(whole.rstrip())
        marks = [*(mark.model_copy(update={"end": end}) for mark in self._open), *self._marks]
        if start < end:
            kept = (mark.within(start, end, 0) for mark in marks if mark.start < mark.end)
            self.pieces.append(Paragraph(whole[start:end], tuple(filter(None, kept))))
        self._parts, self._length, self._marks = [], 0, []
        for mark in self._open:
            mark.start = 0

    @contextmanager
    def marking(self, kind: MarkKind, **details: Any) -> Iterator[None]:
        """What is added within the block, in however many paragraphs."""
        self._open.append(Mark(kind=kind, start=self._length + len(self.marker), end=0, **details))
        yield
        self._marks.append(self._open.pop().model_copy(update={"end": self._length}))

    def _take_marker(self) -> str:
        marker, self.marker = self.marker, ""
        return marker

    def _append(self, text: str) -> None:
        if text:
            self._parts.append(text)
            self._length += len(text)


def _escaped(cell: Paragraph) -> Paragraph:
    def moved(offset: int) -> int:
        return len(escaped(cell.text[:offset]))

    marks = (
        mark.model_copy(update={"start": moved(mark.start), "end": moved(mark.end)}) for mark in cell.marks
    )
    return Paragraph(escaped(cell.text), tuple(marks))
