"""Find the numbers printed on pages, by how they rise from one page to the next."""

import re
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from app.library.page_labels import page_label
from app.library.pdf.lines import Line

_NEIGHBOURS = 4
_FEWEST_IN_A_RUN = 3
_ROMAN_UNITS = ["", "i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix"]
_ROMAN_TENS = ["", "x", "xx", "xxx", "xl", "l", "lx", "lxx", "lxxx", "xc"]
ROMAN = [tens + units for tens in _ROMAN_TENS for units in _ROMAN_UNITS]
"""Each is at the place that it counts."""
_OUT_OF = re.compile(r"(?<=\d) ?(of|/) ?\d+$")


class Series(NamedTuple):
    """A run of pages shares one."""

    arabic: bool
    offset: int
    """From a page's index to its number."""

    def label(self, index: int) -> str | None:
        number = index + self.offset
        if number < 1 or not (self.arabic or number < len(ROMAN)):
            return None
        return str(number) if self.arabic else ROMAN[number]


class Folio(NamedTuple):
    """A printed page number."""

    line: Line
    series: Series
    bare: bool
    """Whether it is all that its line holds."""


def find_folios(edges: Sequence[Sequence[Line]]) -> list[Folio | None]:
    """Takes the lines at the edges of each page."""
    candidates = [[folio for line in lines for folio in _folios(line, n)] for n, lines in enumerate(edges)]
    found: list[Folio | None] = []
    for index, own in enumerate(candidates):
        near = candidates[max(0, index - _NEIGHBOURS) : index + _NEIGHBOURS + 1]
        support = Counter(series for page in near for series in {folio.series for folio in page})
        # In a file too short for a run, a bare number is believed if every page has one.
        confirmed = [
            folio
            for folio in own
            if support[folio.series] >= _FEWEST_IN_A_RUN
            or (folio.bare and support[folio.series] == len(edges) > 1)
        ]
        found.append(max(confirmed, key=lambda folio: (support[folio.series], folio.bare), default=None))
    return found


def labels_from(folios: Sequence[Folio | None]) -> list[str]:
    """A page that prints no number, as a chapter's first often does, has the one that it would print."""
    known = [(index, folio.series) for index, folio in enumerate(folios) if folio]
    labels = []
    passed = 0
    for index in range(len(folios)):
        while passed < len(known) and known[passed][0] < index:
            passed += 1
        beside = [series for _, series in known[passed : passed + 1] + known[max(0, passed - 1) : passed]]
        # Before the numbering starts, a position in the file would be mistaken for a later page's number.
        fallbacks = [Series(arabic=not known, offset=1), Series(arabic=True, offset=1)]
        labels.append(next(filter(None, (series.label(index) for series in beside + fallbacks))))
    return labels


def _folios(line: Line, index: int) -> list[Folio]:
    words = (page_label(_OUT_OF.sub("", line.text)) or "").split()
    folios = []
    for word in dict.fromkeys(words[:1] + words[-1:]):
        if word.isdecimal() and len(word) <= 4:
            folios.append(Folio(line, Series(True, int(word) - index), len(words) == 1))
        elif word.lower() in ROMAN and (word.islower() or len(words) == 1):
            folios.append(Folio(line, Series(False, ROMAN.index(word.lower()) - index), len(words) == 1))
    return folios
