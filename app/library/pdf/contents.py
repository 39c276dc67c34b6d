"""Infer a book's sections from its table of contents, believing only what the pages confirm."""

import re
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from app.library.listings import contents_entry
from app.library.pdf.lines import Line
from app.library.reading.document import PageText
from app.library.reading.outline import SECTION_NUMBER, Opening

_FEWEST_ENTRIES = 2
_LEAST_CONFIRMED = 0.5
_SAMPLED_ENTRIES = 20
_INDENT_POINTS = 6
_NUMBERING = re.compile(r"^(\w+ )?[\dIVX]+(\.\d+)*[.:]? ")
_NOT_A_LETTER = re.compile(r"[\W_]+")


class _Entry(NamedTuple):
    title: str
    label: str
    level: int


def from_contents(listed: Sequence[Sequence[Line]], pages: Sequence[PageText]) -> list[Opening]:
    """`listed` has the lines of each page of contents, and none for the other pages."""
    entries = [entry for lines in listed for entry in _entries(lines)]
    texts = ["" if lines else _letters(page.text) for lines, page in zip(listed, pages, strict=True)]
    by_label = {page.label: index for index, page in reversed(list(enumerate(pages)))}
    # Where the pages print no numbers, the titles show how far the contents' numbers are from positions.
    offsets = Counter(
        index - int(entry.label)
        for entry in entries[:_SAMPLED_ENTRIES]
        if entry.label.isdecimal()
        for index, text in enumerate(texts)
        if _wording(entry) in text
    )
    offset = max(offsets, key=lambda n: (offsets[n], -abs(n)), default=0)

    openings = []
    for entry in entries:
        guesses = [by_label.get(entry.label), int(entry.label) + offset if entry.label.isdecimal() else None]
        for index in guesses:
            if index is not None and 0 <= index < len(texts) and _wording(entry) in texts[index]:
                openings.append(Opening(entry.title, entry.level, index + 1))
                break
    if len(openings) < max(_FEWEST_ENTRIES, _LEAST_CONFIRMED * len(entries)):
        return []
    return sorted(openings, key=lambda opening: opening.page)


def wording_of(title: str) -> str:
    """Its letters alone, without its number."""
    return _letters(_NUMBERING.sub("", title)) or _letters(title)


def _entries(lines: Sequence[Line]) -> list[_Entry]:
    """An entry's level is told by its number, or else by its indent."""
    found = [(line, entry) for line in lines if (entry := contents_entry(line.text))]
    indents: list[float] = []
    for left in sorted(line.left for line, _ in found):
        if not indents or left > indents[-1] + _INDENT_POINTS:
            indents.append(left)
    entries = []
    for line, (title, label) in found:
        number = SECTION_NUMBER.match(title)
        level = 1 + number[1].count(".") if number else sum(left <= line.left for left in indents)
        entries.append(_Entry(title, label, level))
    return entries


def _wording(entry: _Entry) -> str:
    return wording_of(entry.title)


def _letters(text: str) -> str:
    return _NOT_A_LETTER.sub("", text.casefold())
